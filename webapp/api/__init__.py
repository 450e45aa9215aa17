"""The HTTP interface for cameras."""
