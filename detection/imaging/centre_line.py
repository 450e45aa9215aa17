"""The middle of a board along its length. It owes nothing to where the camera cut the frames."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.imaging.outline import STEP_PX

_STRAIGHT_MM = 200  # a board is taken to be straight for this far
_LEAST_STEP_PX = 1.25
_FEWEST_COLUMNS = 8
Run = tuple[Floats, Floats]  # places along the board, and its middle at each


def steps(pixels: Pixels, centres_px: Floats, trusted: NDArray[np.bool_]) -> list[int]:
    """The columns at which the board jumps sideways, as it does between frames that were cropped one by one."""
    traced = np.flatnonzero(trusted[::STEP_PX]) * STEP_PX
    if len(traced) < 2:
        return []
    steady = cv2.medianBlur(centres_px[traced].astype(np.float32), 5).ravel()
    found = []
    for at in np.flatnonzero(np.abs(np.diff(steady)) > _LEAST_STEP_PX):
        between = pixels[:, traced[at] : traced[at + 1] + 1]
        change = cv2.absdiff(between[:, 1:], between[:, :-1]).sum((0, 2))
        found.append(int(traced[at] + 1 + change.argmax()))
    return found


def centre_line(x_mm: Floats, centres_mm: Floats, bounds_mm: Floats) -> Iterator[Run]:
    """Through the trusted columns' middles, unbroken from each bound to the next."""
    for low, high in pairwise(bounds_mm):
        first, last = np.searchsorted(x_mm, [low, high])
        own = slice(first, last) if last - first >= _FEWEST_COLUMNS else slice(None)
        nodes = np.linspace(low, high, int(np.ceil((high - low) / _STRAIGHT_MM)) + 1)
        yield nodes, np.array([_centre_at(node, x_mm[own], centres_mm[own]) for node in nodes])


def _centre_at(node_mm: float, x_mm: Floats, centres_mm: Floats) -> float:
    """From a line through the nearby columns."""
    near = slice(*np.searchsorted(x_mm, [node_mm - _STRAIGHT_MM * 0.75, node_mm + _STRAIGHT_MM * 0.75]))
    x, y = x_mm[near] - node_mm, centres_mm[near]
    if len(x) < _FEWEST_COLUMNS or np.abs(x).min() > np.ptp(x):
        return float(np.interp(node_mm, x_mm, centres_mm))
    return float(y.mean() - x.mean() * ((x - x.mean()) @ y) / (len(x) * x.var()))
