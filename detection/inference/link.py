"""Joins the pieces of a long crack, pith line or streak, which the network sees a few hundred pixels at a time."""

import numpy as np
from numpy.typing import NDArray

from detection.geometry import Defects, Floats, angle_error_deg, smallest_rectangles

_MAX_TURN_DEG = 12
_MAX_GAP_MM = 3.0
_SIDEWAYS_MM = 1.0


def is_piece(length: Floats, width: Floats) -> NDArray[np.bool_]:
    """Whether a box is long enough for its direction to say where the defect goes on."""
    return length > 2 * width


def link_pieces(defects: Defects) -> Defects:
    """Pieces of one class that overlap end to end on one line become one defect, as sure as its surest piece."""
    linkable = ~defects.is_knot & is_piece(defects.length_mm, defects.width_mm)
    if linkable.sum() < 2:
        return defects
    pieces = defects[linkable]
    chain = np.arange(len(pieces))
    radians = np.radians(pieces.angle_deg)
    directions = np.c_[np.cos(radians), np.sin(radians)]
    for at in range(len(pieces)):
        joined = np.unique(chain[_continues(pieces, directions, at)])
        chain[np.isin(chain, joined)] = chain[at]
    chains = [np.flatnonzero(chain == label) for label in np.unique(chain)]
    whole = Defects.of(
        [pieces.classes[rows[0]] for rows in chains],
        smallest_rectangles([pieces.corners_mm[rows].reshape(-1, 2) for rows in chains]),
        [pieces.confidence[rows].max() for rows in chains],
    )
    return Defects.joined([defects[~linkable], whole])


def _continues(pieces: Defects, directions: Floats, at: int) -> NDArray[np.bool_]:
    """Which pieces carry on from piece `at`: they meet it, and where they meet they are on its line."""
    along, across = directions[at], directions[at, ::-1] * [-1, 1]
    offset = pieces.centre_mm - pieces.centre_mm[at]
    x, half = offset @ along, pieces.length_mm / 2
    low, high = np.maximum(x - half, -half[at]), np.minimum(x + half, half[at])
    turn = np.radians(pieces.angle_deg - pieces.angle_deg[at])
    sideways = offset @ across + np.tan(turn) * ((low + high) / 2 - x)
    return (
        (pieces.classes == pieces.classes[at])
        & (angle_error_deg(pieces.angle_deg, pieces.angle_deg[at]) < _MAX_TURN_DEG)
        & (high - low > -_MAX_GAP_MM)
        & (np.abs(sideways) < np.maximum(pieces.width_mm, pieces.width_mm[at]) / 2 + _SIDEWAYS_MM)
    )
