"""Stores what was found on a board, and grades it from what is stored."""

from collections import Counter
from typing import cast

from detection.board import SIDES, SideName, describe_defects
from detection.board import Board as MeasuredBoard
from detection.derived import derive
from detection.geometry import Defects, smallest_rectangles
from detection.grading import grade
from detection.imaging.layout import Layout
from detection.sides import InspectedSide, assemble
from webapp.boards.models import Board, Defect, Lot, Side
from webapp.grades.presets import default_rule_set
from webapp.registry.models import ModelVersion

OFF_SIZE_SHARE = 0.1


def store_side(side: Side, outcome: InspectedSide | str, version: ModelVersion) -> None:
    """Replaces a side's result with new findings, or with why there are none. `side` is as it was when inspected."""
    Defect.objects.filter(side=side).delete()
    if isinstance(outcome, str):
        side.layout, side.problem = None, outcome
    else:
        outcome.layout.complete &= side.state == Side.State.COMPLETE
        side.layout = outcome.layout.model_dump()
        names = dict(side.scans.values_list("frame", "original_name")) if outcome.problems else {}
        side.problem = " ".join(f"{names[at] or f'Frame {at}'}: {why}" for at, why in outcome.problems.items())
        rows = describe_defects(outcome.defects, corners_mm=outcome.defects.corners_mm.round(2).tolist())
        derived = derive(outcome.defects, cast(SideName, side.name), outcome.layout.width_mm, version.card["classes"])
        for number, row in enumerate(rows):
            row |= {name: bool(holds[number]) for name, holds in derived.items()}
        Defect.objects.bulk_create(
            Defect(side=side, number=number, defect_class=row.pop("class"), **row) for number, row in enumerate(rows)
        )
    side.inspected_revision = side.revision
    side.save(update_fields=["layout", "problem", "inspected_revision", "mm_per_px_x", "mm_per_px_y"])


def measured(board: Board) -> MeasuredBoard | None:
    """The board as the grading rules take it, or None if none of its sides could be inspected."""
    stored = {side.name: side for side in board.sides.all() if side.layout}
    if not stored or board.model_version is None:
        return None
    sides: dict[SideName, InspectedSide] = {}
    for name in (name for name in SIDES if name in stored):
        rows = list(stored[name].defects.values_list("defect_class", "corners_mm", "confidence"))
        classes, corners, confidence = zip(*rows, strict=True) if rows else ((), (), ())
        defects = Defects.of(classes, smallest_rectangles(corners), confidence)
        sides[name] = InspectedSide(Layout.model_validate(stored[name].layout), defects)
    lot = board.lot or Lot()
    return assemble(board.name, sides, board.model_version.checked_classes, lot.width_mm, lot.thickness_mm)


def regrade(board: Board) -> None:
    """Sets the result fields from the stored sides. The caller saves the board, inside `recounting`."""
    board.problem = " ".join(
        f"{side.name.capitalize()} side: {side.problem}" for side in board.sides.all() if side.problem
    )
    seen = measured(board)
    if seen is None:
        board.rule_set = board.length_mm = board.width_mm = board.thickness_mm = None
        board.grade, board.verdict, board.defect_counts, board.derived_counts = "", {}, {}, {}
        board.at_best = board.incomplete = board.off_size = False
        return
    board.rule_set = (board.lot and board.lot.rule_set) or (board.line and board.line.rule_set) or default_rule_set()
    verdict = grade(seen, board.rule_set.rules)
    board.length_mm, board.width_mm, board.thickness_mm = seen.length_mm, seen.width_mm, seen.thickness_mm
    board.grade, board.verdict = verdict.grade or "", verdict.model_dump(mode="json")
    board.at_best, board.incomplete = verdict.at_best, bool(seen.incomplete_sides)
    board.off_size = bool(size_faults(board))
    found = Counter(name for defects in seen.sides.values() for name in defects.classes.tolist())
    board.defect_counts = dict.fromkeys(sorted(seen.checked_classes), 0) | found
    board.unproven_classes = sorted(set(found) - seen.checked_classes)
    board.derived_counts = _derived_counts(board)


def _derived_counts(board: Board) -> dict[str, int]:
    names = board.model_version.derived_classes if board.model_version else []
    return {name: Defect.objects.filter(side__board=board, **{name: True}).count() for name in names}


def size_faults(board: Board) -> list[str]:
    """How the board differs from its lot's nominal size, where that is by more than a tenth."""
    faults = []
    for dimension in ("length", "width", "thickness"):
        size, nominal = getattr(board, f"{dimension}_mm"), getattr(board.lot, f"{dimension}_mm", None)
        partly_seen = board.incomplete and dimension == "length"
        if size and nominal and abs(size - nominal) > OFF_SIZE_SHARE * nominal and not (partly_seen and size < nominal):
            faults.append(f"{dimension} {size:,.0f} mm, nominal {nominal:,.0f} mm")
    return faults


def flag_sizes(lot: Lot) -> None:
    """Holds a lot's boards against its nominal size again, after that was corrected."""
    boards = lot.board_set.only("lot", "length_mm", "width_mm", "thickness_mm", "incomplete", "off_size")
    for board in [board for board in boards.iterator() if board.off_size != bool(size_faults(board))]:
        Board.objects.filter(pk=board.pk).update(off_size=not board.off_size)
