"""Stores what was found on a board, and grades it from what is stored."""

from collections import Counter
from collections.abc import Collection
from typing import cast

from detection.board import Board as MeasuredBoard
from detection.board import SideName, describe_defects
from detection.derived import derive
from detection.geometry import Defects
from detection.grading import Appraisal, Verdict, appraise, board_value, doubts, grade
from detection.sides import InspectedSide
from webapp.boards.measured import measured
from webapp.boards.models import Board, Defect, Side
from webapp.boards.sizes import size_faults
from webapp.boards.terms import Terms
from webapp.registry.models import ModelVersion

SAMPLE_ONE_IN = 50


def store_side(side: Side, outcome: InspectedSide | str, version: ModelVersion) -> None:
    """Replaces a side's result with new findings, or with why there are none. `side` is as it was when inspected."""
    if Side.objects.filter(pk=side.pk, reviewed=True).update(inspected_revision=side.revision):
        return  # QA corrected it while it was being inspected
    if isinstance(outcome, str):
        side.layout, side.problem = None, outcome
        Defect.objects.filter(side=side).delete()
    else:
        outcome.layout.complete &= side.state == Side.State.COMPLETE
        side.layout = outcome.layout.model_dump()
        names = dict(side.scans.values_list("frame", "original_name")) if outcome.problems else {}
        side.problem = " ".join(f"{names[at] or f'Frame {at}'}: {why}" for at, why in outcome.problems.items())
        store_defects(side, outcome.defects, version.card["classes"])
    side.inspected_revision = side.revision
    side.save(update_fields=["layout", "problem", "inspected_revision", "mm_per_px_x", "mm_per_px_y"])


def store_defects(side: Side, defects: Defects, model_classes: Collection[str]) -> None:
    assert side.layout
    rows = describe_defects(defects, corners_mm=defects.corners_mm.round(2).tolist())
    derived = derive(defects, cast(SideName, side.name), side.layout["width_mm"], model_classes)
    for number, row in enumerate(rows):
        row |= {name: bool(holds[number]) for name, holds in derived.items()}
    Defect.objects.filter(side=side).delete()
    Defect.objects.bulk_create(
        Defect(side=side, number=number, defect_class=row.pop("class"), **row) for number, row in enumerate(rows)
    )


def regrade(board: Board, terms: Terms) -> None:
    """Sets the result fields from the stored sides. The caller saves the board, inside `recounting`."""
    board.problem = " ".join(
        f"{side.name.capitalize()} side: {side.problem}" for side in board.sides.all() if side.problem
    )
    board.result_version += 1
    board.price_list, board.value_cents, board.appraisal = None, None, {}
    seen = measured(board)
    if seen is None:
        board.rule_set = board.length_mm = board.width_mm = board.thickness_mm = None
        board.grade, board.verdict, board.defect_counts, board.derived_counts, board.to_review = "", {}, {}, {}, ""
        board.at_best = board.incomplete = board.off_size = board.borderline = False
        return
    board.rule_set, board.price_list = terms
    verdict = grade(seen, terms.rule_set.rules)
    doubtful = doubts(seen, terms.rule_set.rules, verdict)
    board.length_mm, board.width_mm, board.thickness_mm = seen.length_mm, seen.width_mm, seen.thickness_mm
    board.grade = terms.grade_of(board, verdict.grade)
    board.verdict = verdict.model_dump(mode="json") | {"doubts": [doubt.model_dump() for doubt in doubtful]}
    board.borderline = bool(doubtful) and not board.is_overridden
    if appraisal := _appraisal(board, seen, terms, verdict):
        board.value_cents, board.appraisal = round(100 * appraisal.value), appraisal.model_dump(mode="json")
    board.at_best, board.incomplete = verdict.at_best, bool(seen.incomplete_sides)
    board.off_size, board.to_review = bool(size_faults(board)), _why_review(board)
    found = Counter(name for defects in seen.sides.values() for name in defects.classes.tolist())
    board.defect_counts = dict.fromkeys(sorted(seen.checked_classes), 0) | found
    board.unproven_classes = sorted(set(found) - seen.checked_classes)
    board.derived_counts = _derived_counts(board)


def _appraisal(board: Board, seen: MeasuredBoard, terms: Terms, verdict: Verdict) -> Appraisal | None:
    if terms.price_list is None:
        return None
    if board.grade == (verdict.grade or ""):
        return appraise(seen, terms.rule_set.rules, terms.price_list.prices, verdict)
    # QA has seen something that the rules have not, so they cannot say what to trim or what to blame.
    value = board_value(seen, board.grade, terms.price_list.prices)
    return None if value is None else Appraisal(value=value, trim=None, lost_by_class={})


def _derived_counts(board: Board) -> dict[str, int]:
    names = board.model_version.derived_classes if board.model_version else []
    return {name: Defect.objects.filter(side__board=board, **{name: True}).count() for name in names}


def _why_review(board: Board) -> str:
    if board.reviewed_at or board.is_overridden:
        return ""
    if board.borderline:
        return Board.ToReview.BORDERLINE
    return Board.ToReview.SAMPLE if board.is_drawn("review", 1 / SAMPLE_ONE_IN) else ""
