"""Labelled batches, and how well each model version does on them."""
