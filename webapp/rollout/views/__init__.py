"""The administrators' pages on model versions."""
