"""Stored boards as the grading rules take them. Many are read at once, without a Python object for each corner."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast

from detection.board import SIDES, SideName
from detection.board import Board as MeasuredBoard
from detection.geometry import Defects
from detection.imaging.layout import Layout
from detection.sides import InspectedSide, assemble
from webapp.boards.models import Board, Defect, Lot, Side
from webapp.registry.models import ModelVersion

FIELDS_READ = ("name", "lot", "model_version")  # of a board
_NO_LOT = Lot()


def measured(board: Board) -> MeasuredBoard | None:
    """The board as the grading rules take it, or None if none of its sides could be inspected."""
    return measured_together([board])[0]


def measured_together(boards: Sequence[Board]) -> list[MeasuredBoard | None]:
    """For a few hundred boards at a time. Prefetch their lots and model versions."""
    sides = _sides([board.pk for board in boards])
    checked: dict[ModelVersion, frozenset[str]] = {}

    def whole(board: Board) -> MeasuredBoard | None:
        stored, version, lot = sides[board.pk], board.model_version, board.lot or _NO_LOT
        if not stored or version is None:
            return None
        if version not in checked:
            checked[version] = version.checked_classes
        in_order = {name: stored[name] for name in SIDES if name in stored}
        return assemble(board.name, in_order, checked[version], lot.width_mm, lot.thickness_mm)

    return [whole(board) for board in boards]


def _sides(board_pks: list[int]) -> defaultdict[int, dict[SideName, InspectedSide]]:
    inspected = Side.objects.filter(board__in=board_pks, layout__length_mm__isnull=False)
    rows = inspected.values_list("pk", "board", "name", "layout__length_mm", "layout__width_mm", "layout__complete")
    defects = _defects([row[0] for row in rows])
    sides: defaultdict[int, dict[SideName, InspectedSide]] = defaultdict(dict)
    for pk, board_pk, name, length_mm, width_mm, complete in rows:
        layout = Layout(length_mm=length_mm, width_mm=width_mm, complete=complete, stretches=[])
        sides[board_pk][name] = InspectedSide(layout, defects.get(pk) or Defects.of())
    return sides


def _defects(side_pks: list[int]) -> dict[int, Defects]:
    rows = list(
        Defect.objects.filter(side__in=side_pks).values_list(
            "side", "defect_class", "confidence", Cast("corners_mm", TextField())
        )
    )
    if not rows:
        return {}
    owners, classes, confidence, corners = zip(*rows, strict=True)
    numbers = ",".join(corners).encode().translate(None, b"[] ")
    every = Defects.of(classes, np.fromstring(numbers, sep=","), confidence)
    by_side, first = {}, 0
    for pk, run in groupby(owners):
        last = first + len(list(run))
        by_side[pk], first = every[first:last], last
    return by_side
