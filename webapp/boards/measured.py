"""Stored boards as the grading rules take them."""

from detection.board import SIDES, SideName
from detection.board import Board as MeasuredBoard
from detection.geometry import Defects
from detection.imaging.layout import Layout
from detection.sides import InspectedSide, assemble
from webapp.boards.models import Board, Lot


def measured(board: Board) -> MeasuredBoard | None:
    """The board as the grading rules take it, or None if none of its sides could be inspected."""
    stored = {side.name: side for side in board.sides.all() if side.layout}
    if not stored or board.model_version is None:
        return None
    sides: dict[SideName, InspectedSide] = {}
    for name in (name for name in SIDES if name in stored):
        rows = list(stored[name].defects.values_list("defect_class", "corners_mm", "confidence"))
        classes, corners, confidence = zip(*rows, strict=True) if rows else ((), (), ())
        defects = Defects.of(classes, corners, confidence)
        sides[name] = InspectedSide(Layout.model_validate(stored[name].layout), defects)
    lot = board.lot or Lot()
    return assemble(board.name, sides, board.model_version.checked_classes, lot.width_mm, lot.thickness_mm)
