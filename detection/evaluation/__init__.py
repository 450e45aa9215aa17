"""Runs a detector over labelled images, and reports how it did."""

from detection.evaluation.observe import score_samples

__all__ = ["score_samples"]
