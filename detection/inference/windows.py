"""Runs a network along a picture of any length, a window at a time."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.imaging.layout import BELT_BGR
from detection.inference.backends import Backend
from detection.threads import in_parallel

STRIDE_PX = 32
WINDOW_PX = 1344
OVERLAP_PX = 192  # so that a knot up to this size lies whole in the window that reports it
_MOST_PER_WINDOW = 3000


@dataclass(frozen=True)
class Candidates:
    """Each box that the network scores for each class. Boxes are centre, long side, short side and angle, in pixels."""

    boxes_px: Floats
    classes: NDArray[np.intp]
    scores: Floats


def _round_up(px: float) -> int:
    return int(np.ceil(px / STRIDE_PX)) * STRIDE_PX


def window_starts(length_px: int) -> tuple[list[int], int]:
    """Where equal windows begin, and their length. All lie on one grid, so that they see a defect alike."""
    count = max(1, int(np.ceil((length_px - OVERLAP_PX) / (WINDOW_PX - OVERLAP_PX))))
    step = _round_up((length_px - OVERLAP_PX) / count)
    return [at * step for at in range(count)], step + OVERLAP_PX


def scan(backend: Backend, pixels: Pixels, floor: float) -> Candidates:
    starts, size = window_starts(pixels.shape[1])

    def look(start: int) -> Floats:
        window = pixels[:, start : start + size]
        below, beyond = _round_up(len(window)) - len(window), size - window.shape[1]
        output = backend(cv2.copyMakeBorder(window, 0, below, 0, beyond, cv2.BORDER_CONSTANT, value=BELT_BGR))
        classes, anchors = np.nonzero(output[4:-1] >= floor)
        rows = np.c_[output[[0, 1, 2, 3, -1]][:, anchors].T, classes, output[4 + classes, anchors]]
        # Each overlap is split between its two windows, with a little shared so that nothing falls in between.
        reach = OVERLAP_PX / 2 - 8
        mine = ((rows[:, 0] >= reach) | (start == 0)) & ((rows[:, 0] < size - reach) | (start == starts[-1]))
        rows[:, 0] += start
        return rows[mine][np.argsort(-rows[mine, 6])[:_MOST_PER_WINDOW]]

    rows = np.concatenate(list(in_parallel(look, starts))) if len(starts) > 1 else look(0)
    return Candidates(rows[:, :5], rows[:, 5].astype(np.intp), rows[:, 6])
