"""Boards made from other boards: a piece of one, or one turned end for end."""

from dataclasses import replace

from detection.board import Board

CUT_STEP_MM = 10  # a trim takes off whole centimetres
TOUCH_MM = 0.05  # a defect that only touches a cut is not on the piece


def piece_of(board: Board, from_mm: float, to_mm: float) -> Board:
    """A knot that the saw goes through counts whole on both pieces."""
    sides = {}
    for name, defects in board.sides.items():
        centres_mm, reach_mm = defects.centre_mm[:, 0], defects.extent_mm[:, 0] / 2
        kept = defects[(centres_mm + reach_mm > from_mm + TOUCH_MM) & (centres_mm - reach_mm < to_mm - TOUCH_MM)]
        sides[name] = kept.moved(kept.corners_mm - (from_mm, 0))
    return replace(board, length_mm=to_mm - from_mm, sides=sides)


def end_for_end(board: Board) -> Board:
    """Mirrored along its length, so that each side keeps its name and its width."""
    flip, shift = (-1, 1), (board.length_mm, 0)
    return replace(
        board, sides={name: each.moved(each.corners_mm * flip + shift) for name, each in board.sides.items()}
    )
