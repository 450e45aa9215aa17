"""The rules and prices by which a board is judged."""

from typing import NamedTuple

from webapp.boards.models import Board
from webapp.grades.models import PriceListVersion, RuleSetVersion
from webapp.grades.presets import default_rule_set
from webapp.mill.models import Mill


class Terms(NamedTuple):
    rule_set: RuleSetVersion
    price_list: PriceListVersion | None

    def grade_of(self, board: Board, suggested: str | None) -> str:
        """QA's override stands for as long as the rules have a grade of that name."""
        return board.override_grade if board.override_grade in self.rule_set.grades else suggested or ""


def terms_in_force(board: Board) -> Terms:
    """Those of its lot, or else its line, or else the mill."""
    owners = [owner for owner in (board.lot, board.line, Mill.load()) if owner]
    return Terms(
        next((owner.rule_set for owner in owners if owner.rule_set), None) or default_rule_set(),
        next((owner.price_list for owner in owners if owner.price_list), None),
    )


def own_terms(board: Board) -> Terms:
    """Those that it was graded by. Newer ones reach a past board only when someone applies them to it."""
    return Terms(board.rule_set, board.price_list) if board.rule_set else terms_in_force(board)
