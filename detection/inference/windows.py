"""Runs a network along a picture of any length, a window at a time."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.imaging.layout import BELT_BGR
from detection.inference.backends import Backend, Batching, Rows
from detection.threads import in_parallel

STRIDE_PX = 32
# About as long as a training crop. In a longer window the network loses the middle of a long crack.
WINDOW_PX = 352
OVERLAP_PX = 64
_SHARED_PX = 8  # both windows report a box this near the line between them, so that none falls through
_SECOND_LOOK_FROM = 0.15
_MOST_PER_WINDOW = 2000


@dataclass(frozen=True)
class Candidates:
    """Each box that the network scores for each class. Boxes are centre, long side, short side and angle, in pixels."""

    boxes_px: Floats
    classes: NDArray[np.intp]
    scores: Floats
    windows: NDArray[np.intp]


def _round_up(px: float) -> int:
    return int(np.ceil(px / STRIDE_PX)) * STRIDE_PX


def padded(window: Pixels) -> Pixels:
    """With belt added below and beyond, up to sides that a network can take."""
    below, beyond = (_round_up(px) - px for px in window.shape[:2])
    return cv2.copyMakeBorder(window, 0, below, 0, beyond, cv2.BORDER_CONSTANT, value=BELT_BGR)


def window_starts(length_px: int) -> tuple[list[int], int]:
    """Where equal windows begin, and their length. All lie on one grid, so that they see a defect alike."""
    size = min(WINDOW_PX, _round_up(length_px))
    last = _round_up(length_px) - size
    return [*range(0, last, WINDOW_PX - OVERLAP_PX), last], size


def scan(backend: Backend, pixels: Pixels, floor: float, knots: NDArray[np.bool_]) -> Candidates:
    """Each box is reported by the window whose middle is nearest. `knots` says which classes are knots."""
    starts, size = window_starts(pixels.shape[1])

    def window(start: int) -> Pixels:
        return padded(pixels[:, start : start + size])

    def look(start: int) -> Floats:
        return strongest(start, backend(window(start)))

    def strongest(start: int, output: Rows) -> Floats:
        classes, anchors = np.nonzero(output[4:-1] >= floor)
        rows = np.column_stack((output[:4, anchors].T, output[-1, anchors], classes, output[4 + classes, anchors]))
        rows[:, 0] += start
        return rows[np.argsort(-rows[:, 6])[:_MOST_PER_WINDOW]]

    def has_wide_knot(rows: Floats, x: float) -> bool:
        reach = np.hypot(rows[:, 2] * np.cos(rows[:, 4]), rows[:, 3] * np.sin(rows[:, 4])) / 2
        spans_overlap = np.abs(rows[:, 0] - x) + OVERLAP_PX / 2 - _SHARED_PX < reach
        return bool((spans_overlap & knots[rows[:, 5].astype(int)] & (rows[:, 6] > _SECOND_LOOK_FROM)).any())

    if isinstance(backend, Batching):
        outputs = backend.many([window(start) for start in starts])
        seen = {start: strongest(start, output) for start, output in zip(starts, outputs, strict=True)}
    else:
        seen = dict(zip(starts, in_parallel(look, starts) if len(starts) > 1 else [look(0)], strict=True))
    # A knot wider than the overlap may be cut short in both windows, so it gets one of its own.
    for left, right in pairwise(starts):
        if any(has_wide_knot(seen[start], (left + right + size) / 2) for start in (left, right)):
            between = _round_up((left + right) / 2)
            seen[between] = look(between)
    starts = sorted(seen)
    lines = [-np.inf, *((left + right + size) / 2 for left, right in pairwise(starts)), np.inf]
    owned = [
        seen[start][(seen[start][:, 0] >= low - _SHARED_PX) & (seen[start][:, 0] < high + _SHARED_PX)]
        for start, (low, high) in zip(starts, pairwise(lines), strict=True)
    ]
    rows = np.concatenate(owned)
    return Candidates(
        rows[:, :5], rows[:, 5].astype(np.intp), rows[:, 6], np.repeat(starts, [len(part) for part in owned])
    )
