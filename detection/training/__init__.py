"""Fits a network to labelled data and packages it as a model file."""
