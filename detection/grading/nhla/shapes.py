"""Rectangles along the board, in whole ticks, so that a cutting of exactly 3 in is never lost to rounding."""

import numpy as np
from numpy.typing import NDArray

from detection.geometry import Floats

TICKS_PER_MM = 20  # a quarter of an inch is 127
UNIT = 508 * 6096  # 1 in × 1 ft, in square ticks
_STRIP = 127
_MOST_STRIPS = 100
_NOISE = 1e-4

Box = tuple[int, int, int, int]  # x from, y from, x to, y to
Boxes = NDArray[np.int64]


def ticks(mm: float) -> int:
    return round(mm * TICKS_PER_MM)


def area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _outwards(lows: Floats, highs: Floats) -> Boxes:
    """A defect of no width still gets a tick on each side, or a cutting could not tell that it is there."""
    flat = highs - lows < 2 * _NOISE
    return np.c_[np.floor(lows + _NOISE - flat), np.ceil(highs - _NOISE + flat)].astype(np.int64)


def bounds(corners_mm: Floats) -> Boxes:
    return _outwards(corners_mm.min(1) * TICKS_PER_MM, corners_mm.max(1) * TICKS_PER_MM)


def covering_boxes(corners_mm: Floats, width: int) -> Boxes:
    """Boxes that cover each shape. A slanting one gets a stair of strips, so that the wood beside it stays usable."""
    boxes = bounds(corners_mm)
    square = (
        np.abs(corners_mm[:, 1] - corners_mm[:, 0]).min(1) + np.abs(corners_mm[:, 2] - corners_mm[:, 1]).min(1) < 1e-6
    )
    if square.all():
        return boxes
    # Strips are counted from the middle of the board, so that turning it changes nothing.
    strip = max(_STRIP, width // _MOST_STRIPS)
    reach = strip * np.arange(width // (2 * strip) + 2)
    lines = np.unique(np.r_[width // 2 - reach, (width + 1) // 2 + reach])
    slanting = boxes[~square]
    shape, band = np.nonzero((slanting[:, 1:2] < lines[1:]) & (slanting[:, 3:4] > lines[:-1]))
    low, high = np.maximum(lines[band], slanting[shape, 1]), np.minimum(lines[band + 1], slanting[shape, 3])

    # Within a strip a convex shape reaches furthest at a corner, or where one of its sides leaves the strip.
    x, y = (corners_mm[~square][shape] * TICKS_PER_MM).transpose(2, 0, 1)
    places = [np.where((low[:, None] - _NOISE <= y) & (y <= high[:, None] + _NOISE), x, np.nan)]
    for line in (low, high):
        with np.errstate(divide="ignore", invalid="ignore"):
            along = (line[:, None] - y) / (np.roll(y, 1, 1) - y)
            places.append(np.where((along >= 0) & (along <= 1), x + along * (np.roll(x, 1, 1) - x), np.nan))
    xs = np.concatenate(places, 1)
    stairs = np.c_[np.fmin.reduce(xs, 1), low, np.fmax.reduce(xs, 1), high]
    stairs = stairs[~np.isnan(stairs[:, 0])]
    return np.r_[boxes[square], _outwards(stairs[:, :2], stairs[:, 2:])]


def mirrored(boxes: Boxes, length: int, width: int, flips: tuple[bool, bool]) -> Boxes:
    """Its own inverse. Columns past the fourth are kept."""
    boxes = boxes.copy()
    for axis, (flip, size) in enumerate(zip(flips, (length, width), strict=True)):
        if flip:
            boxes[:, [axis, axis + 2]] = size - boxes[:, [axis + 2, axis]]
    return boxes
