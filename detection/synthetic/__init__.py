"""Procedural scans of planed spruce with true labels, for the demo and the tests."""

from detection.synthetic.board import GeneratedBoard
from detection.synthetic.canvas import SCALE
from detection.synthetic.generator import generate
from detection.synthetic.wood import Wood

__all__ = ["SCALE", "GeneratedBoard", "Wood", "generate"]
