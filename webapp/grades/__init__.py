"""Stored versions of rule sets."""
