"""Draws which defects a board has, and where."""

import numpy as np
from numpy.random import Generator

from detection.geometry import Defects, box_corners, touching
from detection.synthetic.log import Log
from detection.synthetic.wood import Wood

_WHORL_GAP_MM = 420
_MIN_KNOT_MM = 5
_CLEARANCE_MM = 8
_TRIES = 8

Box = tuple[float, float, float, float, float]  # a row of `box_corners`


def place_defects(rng: Generator, wood: Wood, log: Log, extra: Defects) -> Defects:
    """The lot's own defects, kept on the board and clear of each other and of `extra`, which come last."""
    placed = Defects.of()
    if log.bare_mm:
        start_mm, end_mm = log.bare_mm
        x_mm = (start_mm + end_mm) / 2
        box = (x_mm, float(log.pith_at(x_mm)[0]), end_mm - start_mm, rng.uniform(4, 6.5), 0.0)
        placed = _added(placed, "marrow", box, wood, extra)

    whorls = max(1, round(wood.length_mm / _WHORL_GAP_MM))
    whorls_mm = (np.arange(whorls) + rng.uniform(0.25, 0.75, whorls)) * wood.length_mm / whorls
    rates = [wood.cracks_per_m, wood.knots_per_m, wood.resin_per_m]
    for kind in np.repeat(["crack", "knot", "resin"], rng.poisson(np.multiply(rates, wood.length_mm / 1000))).tolist():
        name = _knot_class(rng, wood) if kind == "knot" else kind
        count = len(placed)
        for _ in range(_TRIES):
            box = (
                _knot_box(rng, wood, log, rng.choice(whorls_mm))
                if kind == "knot"
                else _streak_box(rng, wood, log, name)
            )
            placed = _added(placed, name, box, wood, extra)
            if len(placed) > count:
                break
    return Defects.joined([placed[np.argsort(placed.centre_mm[:, 0])], extra])


def _added(placed: Defects, name: str, box: Box, wood: Wood, extra: Defects) -> Defects:
    """With one more defect, if there is room for it."""
    corners_mm = box_corners(box)
    if corners_mm.min() < 0 or (corners_mm > [wood.length_mm, wood.width_mm]).any():
        return placed
    room_mm = box_corners(np.add(box, [0, 0, 2 * _CLEARANCE_MM, 2 * _CLEARANCE_MM, 0]))
    if touching(room_mm, np.concatenate([placed.corners_mm, extra.corners_mm])).size:
        return placed
    return Defects.joined([placed, Defects.of([name], corners_mm)])


def _knot_class(rng: Generator, wood: Wood) -> str:
    if rng.random() < wood.dead_share:
        return "missing_knot" if rng.random() < 0.08 else "dead_knot"
    return "knot_with_crack" if rng.random() < 0.1 else "live_knot"


def _knot_box(rng: Generator, wood: Wood, log: Log, whorl_mm: float) -> Box:
    """Most branches grow in whorls. The farther from the pith one leaves the face, the more slanted its cut."""
    x_mm = rng.normal(whorl_mm, 22) if rng.random() < 0.6 else rng.uniform(0, wood.length_mm)
    y_mm = rng.uniform(0, wood.width_mm)
    pith_mm, depth_mm = log.pith_at(x_mm)
    slant = float(np.arctan2(y_mm - pith_mm, depth_mm + 15))
    size_mm = min(max(wood.knot_size_mm * rng.lognormal(0, 0.3), _MIN_KNOT_MM), 0.6 * wood.width_mm)
    roundness = rng.uniform(0.82, 0.98) * np.cos(0.7 * slant)
    return x_mm, y_mm, size_mm, size_mm * roundness, np.sign(slant) * (0.6 + 0.7 * abs(slant)) + rng.normal(0, 0.15)


def _streak_box(rng: Generator, wood: Wood, log: Log, name: str) -> Box:
    """A crack keeps to the flat-sawn wood above the pith; a resin pocket may lie in any ring."""
    if name == "crack":
        length_mm, width_mm = min(60 + rng.gamma(2, 80), 0.6 * wood.length_mm), rng.uniform(2.5, 4)
    else:
        length_mm, width_mm = rng.uniform(18, 55), rng.uniform(2.2, 4.2)
    x_mm = length_mm / 2 + rng.random() * (wood.length_mm - length_mm)
    y_mm = rng.normal(log.pith_at(x_mm)[0], 6) if name == "crack" else wood.width_mm * rng.uniform(0.08, 0.92)
    return x_mm, float(y_mm), length_mm, width_mm, rng.normal(0, 0.012)
