"""Stored boards as the grading rules take them. Many are read at once, without a Python object for each defect."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from django.db.models import Aggregate, TextField

from detection.board import SIDES, SideName
from detection.board import Board as MeasuredBoard
from detection.geometry import Defects
from detection.imaging.layout import Layout
from detection.sides import InspectedSide, assemble
from webapp.boards.models import Board, Defect, Lot, Side
from webapp.registry.models import ModelVersion

FIELDS_READ = ("name", "lot", "model_version")  # of a board
_NO_LOT = Lot()
_BETWEEN = "\x1f"  # the unit separator
_TO_COMMAS = bytes.maketrans(_BETWEEN.encode(), b",")


class _Joined(Aggregate):
    """In no set order, but in the same one for all the columns of a query."""

    name, function, output_field = "joined", "STRING_AGG", TextField()
    template = f"%(function)s(CAST(%(expressions)s AS TEXT), '{_BETWEEN}')"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


def measured(board: Board) -> MeasuredBoard | None:
    """The board as the grading rules take it, or None if none of its sides could be inspected."""
    return measured_together([board])[0]


def measured_together(boards: Sequence[Board]) -> list[MeasuredBoard | None]:
    """For a few hundred boards at a time. Prefetch their lots and model versions."""
    sides = _sides([board.pk for board in boards if board.model_version_id])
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
        sides[board_pk][cast(SideName, name)] = InspectedSide(layout, defects.get(pk) or Defects.of())
    return sides


def _defects(side_pks: list[int]) -> dict[int, Defects]:
    """The database joins each side's defects into texts, which is far quicker than handing over a row for each."""
    sides = Defect.objects.filter(side__in=side_pks).order_by("side_id").values_list("side")
    rows = list(sides.annotate(*map(_Joined, ("defect_class", "number", "confidence", "corners_mm"))))
    if not rows:
        return {}
    owners, classes, *figures = zip(*rows, strict=True)
    counts = [text.count(_BETWEEN) + 1 for text in classes]
    number, confidence, corners_mm = (
        np.fromstring(_BETWEEN.join(texts).encode().translate(_TO_COMMAS, b"[] "), sep=",") for texts in figures
    )
    every = Defects.of(_BETWEEN.join(classes).split(_BETWEEN), corners_mm, confidence)
    return dict(zip(owners, every[np.lexsort((number, np.repeat(owners, counts)))].split(counts), strict=True))
