"""Works out, from stored boards and their defects, what each adds to the totals."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects

from detection.board import FACES
from detection.derived import DERIVED_CLASSES
from webapp.analytics import bins
from webapp.analytics.models import CountedBoard
from webapp.analytics.shifts import Calendar
from webapp.analytics.totals import findings
from webapp.boards.models import Board, Defect, Lot, Side

OVERRIDDEN = "Graded by QA"
_DEFECT_FIELDS = ("side_id", "number", "defect_class", "corners_mm", "length_mm", "width_mm", "angle_deg")


def counted_rows(boards: Sequence[Board]) -> list[CountedBoard]:
    """One for each board that has a result."""
    boards = [board for board in boards if board.rule_set_id]
    if not boards:
        return []
    prefetch_related_objects(boards, "rule_set")
    calendar = Calendar()
    lots = Lot.objects.only("supplier", "species").in_bulk({board.lot_id for board in boards if board.lot_id})
    sides, defects = defaultdict(list), defaultdict(list)
    inspected = Side.objects.filter(board__in=boards, layout__isnull=False)
    for side in inspected.values_list("pk", "board_id", "name", "layout__length_mm", "layout__width_mm", named=True):
        sides[side.board_id].append(side)
    found = Defect.objects.filter(side__board__in=boards)
    for defect in found.values_list(*_DEFECT_FIELDS, *DERIVED_CLASSES, named=True):
        defects[defect.side_id].append(defect)
    return [
        CountedBoard(
            board_id=board.pk,
            calendar=calendar.stamp,
            **calendar.place(board.scanned_at),
            **_key(board, lots.get(board.lot_id) or Lot()),
            **_sizes(board, sides[board.pk]),
            **_money(board),
            **_findings(board, [(side, defect) for side in sides[board.pk] for defect in defects[side.pk]]),
        )
        for board in boards
    ]


def top_reason(board: Board) -> dict[str, Any]:
    if board.is_overridden:
        return {"label": OVERRIDDEN, "side": "", "defects": []}
    return next(iter(board.verdict.get("reasons", [])), {"label": "", "side": "", "defects": []})


def _reason_in_words(reason: dict[str, Any]) -> str:
    """A limit on how many is told apart from one on how large."""
    unit = reason.get("unit", "")
    return (f"{reason['label']} {unit}" if unit.startswith("per ") else str(reason["label"]))[:200]


def _key(board: Board, lot: Lot) -> dict[str, Any]:
    grades = board.rule_set.grades if board.rule_set else []
    in_lower_half = board.grade in grades[(len(grades) + 1) // 2 :]
    below_lowest = not board.grade and board.verdict.get("below_lowest", False)
    return {
        "scanned_at": board.scanned_at,
        "line_id": board.line_id or 0,
        "lot_id": board.lot_id or 0,
        "supplier": lot.supplier,
        "species": lot.species,
        "model_version_id": board.model_version_id or 0,
        "rule_set_id": board.rule_set_id,
        "grade": board.grade,
        "incomplete": board.incomplete,
        "reason": _reason_in_words(top_reason(board)),
        "at_best": int(board.at_best),
        "borderline": int(board.borderline),
        "reviewed": int(board.reviewed_at is not None),
        "low_grade": int((in_lower_half or below_lowest) and not board.incomplete),
    }


def _sizes(board: Board, sides: list[Any]) -> dict[str, int]:
    volume_mm3 = round((board.length_mm or 0) * (board.width_mm or 0) * (board.thickness_mm or 0))
    return {
        "length_mm": round(board.length_mm or 0),
        "area_mm2": round(sum(side.layout__length_mm * side.layout__width_mm for side in sides)),
        "volume_mm3": volume_mm3,
        "sized": int(volume_mm3 > 0),
    }


def _lost_cents(board: Board) -> dict[str, int]:
    lost = {name: round(100 * amount) for name, amount in board.appraisal.get("lost_by_class", {}).items()}
    return {name: cents for name, cents in lost.items() if cents}


def _money(board: Board) -> dict[str, Any]:
    lost, trim_cents = _lost_cents(board), round(100 * (board.appraisal.get("trim") or {"gain": 0})["gain"])
    return {
        "priced": int(board.value_cents is not None),
        "value_cents": board.value_cents or 0,
        "losing": int(bool(lost)),
        "lost_cents": sum(lost.values()),
        "lost_by_class": lost,
        "trimmable": int(trim_cents > 0),
        "trim_cents": trim_cents,
    }


def _findings(board: Board, found: list[tuple[Any, Any]]) -> dict[str, Any]:
    reason, lost = top_reason(board), _lost_cents(board)
    words: defaultdict[str, list[str]] = defaultdict(list)
    blamed, blamed_mm = set[str](), 0.0
    for side, defect in found:
        classes = {defect.defect_class, *(name for name in DERIVED_CLASSES if getattr(defect, name))}
        for name in classes:
            words[name] += _bins_of(side, defect)
        if side.name == reason["side"] and defect.number in reason["defects"]:
            blamed |= classes
            blamed_mm = max(blamed_mm, defect.length_mm)
    for name in words:
        words[name] += [findings.BLAMED] * (name in blamed) + [findings.LOSING] * (name in lost)
    return {"defects": len(found), "findings": findings.write(words), "blamed_mm": blamed_mm}


def _bins_of(side: Any, defect: Any) -> list[str]:
    shape = [bins.size_bin(defect.length_mm), bins.angle_bin(defect.length_mm, defect.width_mm, defect.angle_deg)]
    if side.name not in FACES:
        return shape
    x_mm, y_mm = (sum(corners) / 4 for corners in zip(*defect.corners_mm, strict=True))
    return [*shape, bins.place_bin(x_mm / max(1, side.layout__length_mm), y_mm / max(1, side.layout__width_mm))]
