"""Adds up the totals of a scope from the fewest rows: whole months, and the days at either end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any, Self

from django.db.models import Q, Sum
from django.utils import timezone

from webapp.analytics.models import SUM_TABLES, Totals
from webapp.analytics.shifts import DAY, whole_hour
from webapp.analytics.totals.ledger import key_names


class Amounts(dict[str, int]):
    """Sums by column, with zero for any other. A page makes thousands, and a Counter takes ten times as long."""

    def __missing__(self, column: str) -> int:
        return 0

    def add(self, other: Mapping[str, int]) -> None:
        for column, amount in other.items():
            self[column] += amount


Grouped = dict[tuple[Any, ...], Amounts]


@dataclass(frozen=True)
class Scope:
    """Which boards. `keys` holds lookups on the totals' key columns, and both days belong to it."""

    first: date | None = None
    last: date | None = None
    keys: dict[str, Any] = field(default_factory=dict)
    defect: str = ""  # only boards that have this class

    def where(self, **keys: Any) -> Self:
        return replace(self, keys=self.keys | keys)

    def without(self, *keys: str) -> Self:
        return replace(self, keys={name: value for name, value in self.keys.items() if name not in keys})

    def during(self, start: datetime, end: datetime) -> Self:
        """Both must be whole hours or changes of shift."""
        days = replace(self, first=timezone.localdate(start), last=timezone.localdate(end))
        return days.where(hour__gte=start, hour__lt=end)


def next_month(day: date) -> date:
    return (day.replace(day=1) + timedelta(days=31)).replace(day=1)


def add_up(
    scope: Scope,
    by: Sequence[str] = (),
    measures: Sequence[str] = ("boards",),
    tables: Sequence[type[Totals]] = SUM_TABLES,
    classes: Sequence[str] | None = None,
) -> Grouped:
    """Sums for each group that has boards. `by` names key columns, or "month"; `classes` replaces the scope's own."""
    columns = ["day" if name == "month" else name for name in by]
    needed = {lookup.split("__")[0] for lookup in scope.keys} | set(columns)
    fitting = [table for table in tables if needed <= set(key_names(table))]
    measures = list(dict.fromkeys(["boards", *measures]))
    groups: Grouped = {}
    width, is_rounded = len(by), "month" in by or "hour" in by
    for table, days in _pieces(scope, [table for table in fitting if table.span != "month" or "day" not in by]):
        rows = table.objects.filter(days, defect_class__in=[scope.defect] if classes is None else classes, **scope.keys)
        sums = [Sum(name) for name in measures]
        found = rows.values_list(*columns).annotate(*sums) if by else [tuple(rows.aggregate(*sums).values())]
        for row in found:
            if row[width]:
                key = tuple(map(_rounded, by, row)) if is_rounded else row[:width]
                amounts = Amounts(zip(measures, row[width:], strict=True))
                if groups.setdefault(key, amounts) is not amounts:
                    groups[key].add(amounts)
    return groups


def total(scope: Scope, measures: Sequence[str], tables: Sequence[type[Totals]] = SUM_TABLES) -> Amounts:
    return add_up(scope, (), measures, tables).get((), Amounts())


def _rounded(column: str, value: Any) -> Any:
    return value.replace(day=1) if column == "month" else whole_hour(value) if column == "hour" else value


def _pieces(scope: Scope, tables: list[type[Totals]]) -> Iterator[tuple[type[Totals], Q]]:
    first, end = scope.first or date.min, scope.last + DAY if scope.last else date.max
    months_from = first if first.day == 1 else next_month(first)
    months_end = end.replace(day=1) if scope.last else end
    by_day = next(table for table in tables if table.span != "month")
    if tables[0] is by_day or months_from >= months_end:
        spans = [(by_day, first, end)]
    else:
        spans = [(by_day, first, months_from), (tables[0], months_from, months_end), (by_day, months_end, end)]
    return ((table, Q(day__gte=start, day__lt=stop)) for table, start, stop in spans if start < stop)
