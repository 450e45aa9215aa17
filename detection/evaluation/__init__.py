"""Runs a detector over labelled images, and reports how it did."""
