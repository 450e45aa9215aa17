"""The rules and prices that a what-if gives each board, and why the board then has its grade."""

from functools import cache
from typing import Any

from django.utils.text import capfirst

from webapp.boards.models import Board
from webapp.boards.terms import Terms, terms_in_force
from webapp.grades.models import PriceListVersion, RuleSetVersion, WhatIf


class TriedTerms:
    """Reads each version once, however many boards have it."""

    def __init__(self, what_if: WhatIf) -> None:
        self._tried: dict[str, Any] = {version.field: version for version in what_if.versions}
        self._stored = cache(lambda model, pk: pk and model.objects.get(pk=pk))
        self._in_force = what_if.in_force and cache(lambda lot, line: terms_in_force(Board(lot_id=lot, line_id=line)))

    def of(self, board: Board) -> Terms:
        rule_set, price_list = board.rule_set_id, board.price_list_id
        if self._in_force:
            now = self._in_force(board.lot_id, board.line_id)
            rule_set, price_list = now.rule_set.pk, now.price_list.pk if now.price_list else None
        return Terms(
            self._tried.get("rule_set") or self._stored(RuleSetVersion, rule_set),
            self._tried.get("price_list") or self._stored(PriceListVersion, price_list),
        )


def reason_for(grade: str, verdict: dict[str, Any]) -> str:
    if grade != (verdict.get("grade") or ""):
        return "QA’s grade stands."
    if reasons := verdict.get("reasons"):
        worst = reasons[0]
        return f"{capfirst(worst['text'])} for grade {worst['grade']}, on the {worst['side']} side."
    return "Within every limit of the best grade." if grade else " ".join(verdict.get("notes", []))
