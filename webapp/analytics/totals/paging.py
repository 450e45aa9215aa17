"""A long list of boards whose length, and the days on which each page lies, are read from the totals."""

from collections import Counter
from dataclasses import replace
from datetime import date
from functools import cached_property

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import TruncDate

from webapp.analytics.models import SUM_TABLES, CountedBoard, Totals
from webapp.analytics.shifts import DAY
from webapp.analytics.totals.reading import Scope, add_up, next_month
from webapp.boards.models import Board

_FEW_DAYS = 3


class BoardIds:
    """Newest first, for a Paginator. `measure` of `tables` must count just the scope's boards that are `matching`."""

    def __init__(
        self,
        scope: Scope,
        matching: Q,
        without_result: QuerySet[Board],
        measure: str = "boards",
        tables: tuple[type[Totals], ...] = SUM_TABLES,
    ) -> None:
        self._scope, self._matching, self._measure, self._tables = scope, matching, measure, tables
        self._uncounted = without_result.annotate(day=TruncDate("scanned_at")).order_by()

    def __len__(self) -> int:
        return self._by_month.total()

    def __getitem__(self, page: slice) -> list[int]:
        months, before = _holding(self._by_month, page.start, page.stop)
        if not months:
            return []
        days, also_before = _holding(self._by_day(months[-1], months[0]), page.start - before, page.stop - before)
        order = ("day", "scanned_at", "pk")
        rows = CountedBoard.objects.filter(self._matching, self._places(days), **self._scope.keys).values_list(*order)
        if not self._uncounted_by_day.keys().isdisjoint(days):
            rows = rows.union(self._uncounted.filter(day__in=days).values_list(*order), all=True)
        skipped = before + also_before
        return [
            pk for *_, pk in rows.order_by(*(f"-{name}" for name in order))[page.start - skipped : page.stop - skipped]
        ]

    def _places(self, days: list[date]) -> Q:
        """Boards so rare that a page of them spans many days are sought only in the lots and grades that have one."""
        if len(days) <= _FEW_DAYS:
            return Q(day__in=days)
        scope = replace(self._scope, first=days[-1], last=days[0]).where(day__in=days[1:-1])
        keys = ("day", "lot_id", "grade")
        groups = add_up(scope, keys, [self._measure], self._tables)
        places = (Q(*zip(keys, key, strict=True)) for key, sums in groups.items() if sums[self._measure])
        return Q(Q(day__in=[days[0], days[-1]]), *places, _connector=Q.OR)

    @cached_property
    def _uncounted_by_day(self) -> dict[date, int]:
        return dict(self._uncounted.values_list("day").annotate(Count("pk")))

    @cached_property
    def _by_month(self) -> Counter[date]:
        counts = self._counted(self._scope, "month")
        for day, boards in self._uncounted_by_day.items():
            counts[day.replace(day=1)] += boards
        return counts

    def _by_day(self, first_month: date, last_month: date) -> Counter[date]:
        first = max(first_month, self._scope.first or date.min)
        last = min(next_month(last_month) - DAY, self._scope.last or date.max)
        uncounted = Counter({day: boards for day, boards in self._uncounted_by_day.items() if first <= day <= last})
        return self._counted(replace(self._scope, first=first, last=last), "day") + uncounted

    def _counted(self, scope: Scope, step: str) -> Counter[date]:
        groups = add_up(scope, [step], [self._measure], self._tables)
        return Counter({start: sums[self._measure] for (start,), sums in groups.items()})


def _holding(counts: Counter[date], start: int, stop: int) -> tuple[list[date], int]:
    """The days or months, newest first, that hold the boards from `start` to `stop`, and how many come before them."""
    holding, before, passed = [], 0, 0
    for when, boards in sorted((+counts).items(), reverse=True):
        if passed + boards <= start:
            before += boards
        elif passed < stop:
            holding.append(when)
        passed += boards
    return holding, before
