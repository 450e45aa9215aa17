"""Sums of a what-if's outcomes: how many boards go from each grade to each other, and what that is worth."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, Sum

from webapp.grades.models import PriceListVersion, RuleSetVersion, WhatIf

_BOTH_PRICED = Q(old_cents__isnull=False, new_cents__isnull=False)


def count_outcomes(what_if: WhatIf) -> list[dict[str, Any]]:
    groups = what_if.outcomes.values("old_rule_set", "new_rule_set", "old_grade", "new_grade").annotate(
        boards=Count("pk"),
        priced_before=Count("old_cents"),
        priced_after=Count("new_cents"),
        priced_both=Count("pk", filter=_BOTH_PRICED),
        cents_after=Sum("new_cents", default=0),
        cents_compared=Sum("old_cents", filter=_BOTH_PRICED, default=0),
        cents_gained=Sum(F("new_cents") - F("old_cents"), default=0),
    )
    return list(map(dict, groups.order_by("old_rule_set_id", "new_rule_set_id", "old_grade", "new_grade")))


class Move(NamedTuple):
    old: str
    new: str
    boards: int
    way: str  # "same", "up" or "down"; "across" between grades that cannot be compared


class Tally:
    """Values are compared only over the boards that have one both before and after."""

    def __init__(self, what_if: WhatIf) -> None:
        groups: list[dict[str, Any]] = what_if.tally or []
        pks = {group.get(end) for group in groups for end in ("old_rule_set", "new_rule_set")}
        versions = RuleSetVersion.objects.in_bulk(pks - {None})
        tried = next((version for version in what_if.versions if isinstance(version, RuleSetVersion)), None)
        before = [versions[group["old_rule_set"]] for group in groups]
        after = [
            tried or versions.get(group.get("new_rule_set"), was) for group, was in zip(groups, before, strict=True)
        ]
        self.old_grades, self.new_grades = (
            list(dict.fromkeys(grade for version in end for grade in version.grades)) for end in (before, after)
        )

        self.sums: Counter[str] = Counter()
        self.ways: Counter[str] = Counter()
        graded_by: Counter[RuleSetVersion] = Counter()
        self._moves: dict[tuple[str, str], Move] = {}
        for group, version, new_version in zip(groups, before, after, strict=True):
            old, new = group["old_grade"], group["new_grade"]
            way = _way(old, new, version.grades, new_version.grades)
            self.sums.update({name: value for name, value in group.items() if isinstance(value, int)})
            self.ways[way] += group["boards"]
            graded_by[version] += group["boards"]
            so_far = self._moves.get((old, new), Move(old, new, 0, way))
            self._moves[old, new] = Move(
                old, new, so_far.boards + group["boards"], way if way == so_far.way else "across"
            )
        self.graded_by = graded_by.most_common()
        self.boards = self.sums["boards"]
        self.moved = self.boards - self.ways["same"]
        self.has_prices = bool(self.sums["priced_before"] or self.sums["priced_after"])
        tries_prices = any(isinstance(version, PriceListVersion) for version in what_if.versions)
        self.lose_price = self.sums["priced_before"] - self.sums["priced_both"]
        self.unpriced = self.boards - self.sums["priced_after"] if tries_prices else self.lose_price
        self.gain_price = self.sums["priced_after"] - self.sums["priced_both"]

    @property
    def share_gained(self) -> float | None:
        return self.sums["cents_gained"] / self.sums["cents_compared"] if self.sums["cents_compared"] else None

    def commonest_moves(self) -> list[Move]:
        return sorted((move for move in self._moves.values() if move.way != "same"), key=lambda move: -move.boards)

    def matrix(self) -> dict[str, Any]:
        olds = list(dict.fromkeys([*self.old_grades, *(old for old, _ in self._moves)]))
        news = list(dict.fromkeys([*self.new_grades, *(new for _, new in self._moves)]))
        rows = [[self._moves.get((old, new), Move(old, new, 0, "")) for new in news] for old in olds]
        return {
            "columns": news,
            "rows": [(old, row, sum(move.boards for move in row)) for old, row in zip(olds, rows, strict=True)],
            "totals": [sum(move.boards for move in column) for column in zip(*rows, strict=True)],
        }


def _way(old: str, new: str, old_grades: list[str], new_grades: list[str]) -> str:
    if old == new:
        return "same"
    order = [*new_grades, ""]
    if old_grades != new_grades or old not in order:
        return "across"
    return "up" if order.index(new) < order.index(old) else "down"
