from webapp.boards.models.board import HAS_RESULT, Board
from webapp.boards.models.defect import Defect
from webapp.boards.models.line import NAME_LENGTH, ByName, Line, Lot
from webapp.boards.models.optics import AXIS_CHOICES
from webapp.boards.models.side import SIDE_CHOICES, Scan, Side

__all__ = [
    "AXIS_CHOICES",
    "HAS_RESULT",
    "NAME_LENGTH",
    "SIDE_CHOICES",
    "Board",
    "ByName",
    "Defect",
    "Line",
    "Lot",
    "Scan",
    "Side",
]
