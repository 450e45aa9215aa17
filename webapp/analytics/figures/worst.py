"""A lot's worst defects: for each of the commonest reasons, those on the boards that it brought down furthest."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Case, When

from webapp.analytics.figures.costs import reasons
from webapp.analytics.figures.view import View
from webapp.analytics.models import CountedBoard
from webapp.analytics.totals.rows import top_reason
from webapp.boards.models import Board, Defect, Lot
from webapp.grades.models import RuleSetVersion

PICTURES, REASONS = 12, 6
_LEAST_MM, _SHAPE = 240, 0.6  # of a picture along the board, and its height over that


def worst_defects(lot: Lot, view: View) -> Iterator[dict[str, Any]]:
    blamed = CountedBoard.objects.filter(lot_id=lot.pk, blamed_mm__gt=0)
    used = RuleSetVersion.objects.filter(pk__in=blamed.values("rule_set_id"))
    places = (
        When(rule_set_id=rules.pk, grade=grade, then=at) for rules in used for at, grade in enumerate(rules.grades)
    )
    worst_first = blamed.order_by(Case(*places, default=1000).desc(), "-blamed_mm", "pk").values_list("pk", flat=True)
    commonest = [row["reason"] for row in reasons(view).rows[:REASONS]]
    ids = [pk for reason in commonest for pk in worst_first.filter(reason=reason)[: PICTURES // len(commonest)]]
    boards = Board.objects.prefetch_related("rule_set").in_bulk(ids)
    for board in (boards[pk] for pk in ids if pk in boards):
        reason = top_reason(board)
        named = Defect.objects.filter(side__board=board, side__name=reason["side"], number__in=reason["defects"])
        if defects := list(named.select_related("side").order_by("-length_mm")):
            yield {"board": board, "reason": reason, **_picture(defects)}


def _picture(defects: list[Defect]) -> dict[str, Any]:
    """The part of the side's picture around the largest of them."""
    side = defects[0].side
    assert side.layout
    length_mm, width_mm = side.layout["length_mm"], side.layout["width_mm"]
    along_mm = sum(x for x, _ in defects[0].corners_mm) / 4
    shown_mm = min(length_mm, max(_LEAST_MM, width_mm / _SHAPE, 1.3 * defects[0].length_mm))
    left_mm = min(max(0, along_mm - shown_mm / 2), length_mm - shown_mm)
    return {
        "side": side,
        "along_mm": along_mm,
        "view_box": f"{left_mm:.1f} 0 {shown_mm:.1f} {width_mm:.1f}",
        "outlines": [(defect.defect_class, side.svg_points(defect.corners_mm)) for defect in defects],
    }
