"""The defects that a patching robot can mend, each with its place and size."""

from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet
from pydantic import BaseModel, Field

from detection.board import SIDES, SideName
from webapp.boards.models import Board, Defect
from webapp.grades import scope
from webapp.mill.models import Mill

FILLED = ("crack",)  # filled along its length instead of patched, so only its width can be too great


class Repair(BaseModel):
    """In the board's frame: x along it from the leading end, y across it."""

    side: SideName
    defect_class: str = Field(serialization_alias="class")
    x_mm: float
    y_mm: float
    length_mm: float
    width_mm: float
    angle_deg: float = Field(description="Of its long side to the board's length, from 0 up to 180.")
    confidence: float


HEADINGS = [
    "board",
    "lot",
    "scanned_at",
    *(field.serialization_alias or name for name, field in Repair.model_fields.items()),
]


def repairs_of(board_pks: Sequence[int], mill: Mill) -> dict[int, list[Repair]]:
    """Side by side, from the leading end."""
    fits = Q(length_mm__lte=mill.repair_up_to_mm) | Q(defect_class__in=FILLED, width_mm__lte=mill.repair_up_to_mm)
    defects = Defect.objects.filter(fits, side__board__in=board_pks, defect_class__in=mill.repair_classes).order_by()
    sizes = ("defect_class", "length_mm", "width_mm", "angle_deg", "confidence")
    repairs: dict[int, list[Repair]] = {pk: [] for pk in board_pks}
    for board_pk, side, corners_mm, *values in defects.values_list("side__board", "side__name", "corners_mm", *sizes):
        x_mm, y_mm = (round(sum(axis) / 4, 1) for axis in zip(*corners_mm, strict=True))
        repairs[board_pk].append(Repair(side=side, x_mm=x_mm, y_mm=y_mm, **dict(zip(sizes, values, strict=True))))
    for found in repairs.values():
        found.sort(key=lambda repair: (SIDES.index(repair.side), repair.x_mm, repair.y_mm))
    return repairs


def repair_rows(boards: QuerySet[Board]) -> Iterator[list[object]]:
    mill = Mill.load()
    for chunk in scope.in_chunks(scope.pks_of(boards)):
        repairs = repairs_of(chunk, mill)
        named = Board.objects.filter(pk__in=chunk).order_by("pk").values_list("pk", "name", "lot__name", "scanned_at")
        for pk, *board in named:
            yield from ([*board, *vars(repair).values()] for repair in repairs[pk])
