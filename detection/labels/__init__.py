"""Labelled data, one module per format."""
