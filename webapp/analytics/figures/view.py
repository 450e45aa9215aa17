"""What someone is looking at: which boards, in which units, and in what steps of time."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache, wraps
from typing import Any, Self, TypeVar
from urllib.parse import urlencode

from django.db.models import Max, Min, Q
from django.urls import reverse
from django.utils import timezone

from webapp.analytics.models.totals import DayLotSums, DaySums, Span
from webapp.analytics.shifts import DAY
from webapp.analytics.totals.reading import Scope, next_month
from webapp.boards.filters import FilterForm, measured_classes
from webapp.units import Units

USUAL_PERIOD = "14"
HOURLY_UP_TO_DAYS, DAILY_UP_TO_DAYS = 2, 92
_TIME_FILTERS = ("period", "from", "to")
T = TypeVar("T")


def _between(start: datetime, end: datetime) -> dict[str, str]:
    return {"since": start.isoformat(), "until": end.isoformat()}


@lru_cache(maxsize=4096, typed=True)
def _parameter(name: str, value: Any) -> str:
    """A chart has a link for each of its thousand points, and they repeat the same few values."""
    return urlencode({name: value})


@dataclass
class View:
    scope: Scope
    filters: dict[str, Any]  # the same boards, as the board list's parameters
    units: Units
    known: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, form: FilterForm, units: Units) -> Self:
        return cls(form.scope, form.chosen, units)

    def link(self, **more: Any) -> str:
        """To the list of these boards, narrowed further. None takes a filter away."""
        filters = [_parameter(name, value) for name, value in (self.filters | more).items() if value is not None]
        return f"{self._list_path}?{'&'.join(filters)}"

    def during(self, start: datetime, end: datetime) -> Self:
        filters = {name: value for name, value in self.filters.items() if name not in _TIME_FILTERS}
        return replace(self, scope=self.scope.during(start, end), filters=filters | _between(start, end))

    def since(self, first: date) -> Self:
        filters = {name: value for name, value in self.filters.items() if name != "period"}
        return replace(self, scope=replace(self.scope, first=first), filters=filters | {"from": first})

    @cached_property
    def days(self) -> tuple[date, date]:
        """The first and the last. "All time" is from the first board, and for a lot up to its last."""
        today, lots = timezone.localdate(), self.scope.keys.get("lot_id__in")
        if self.scope.first:
            return self.scope.first, self.scope.last or today
        if lots:
            ends = DayLotSums.objects.filter(Q(lot_id__in=lots), boards__gt=0).aggregate(Min("day"), Max("day"))
            return ends["day__min"] or today, self.scope.last or ends["day__max"] or today
        days = DaySums.objects.filter(defect_class="", boards__gt=0).order_by("day").values_list("day", flat=True)
        return days.first() or today, self.scope.last or today

    @property
    def day_count(self) -> int:
        return (self.days[1] - self.days[0]).days + 1

    @property
    def step(self) -> Span:
        if self.day_count <= HOURLY_UP_TO_DAYS or "since" in self.filters:
            return "hour"
        return "day" if self.day_count <= DAILY_UP_TO_DAYS else "month"

    def at(self, start: date) -> dict[str, Any]:
        """The filters for one step of time."""
        if isinstance(start, datetime):
            end, keys = start + timedelta(hours=1), self.scope.keys
            return _between(max(start, keys.get("hour__gte", start)), min(end, keys.get("hour__lt", end)))
        last = next_month(start) - DAY if self.step == "month" else start
        return {"period": None, "from": max(start, self.scope.first or start), "to": min(last, self.scope.last or last)}

    @cached_property
    def measured(self) -> dict[int, frozenset[str]]:
        return measured_classes()

    def having(self, defect_class: str) -> dict[str, Any]:
        """The filters for the boards that count towards a class's rate."""
        by_all = all(defect_class in classes for classes in self.measured.values())
        return {"defect": defect_class, "measured": None if by_all else "yes"}

    @cached_property
    def _list_path(self) -> str:
        return reverse("boards")


def once(work_out: Callable[[View], T]) -> Callable[[View], T]:
    """For what several of a page's tables rest on."""

    @wraps(work_out)
    def remembered(view: View) -> T:
        if work_out not in view.known:
            view.known[work_out] = work_out(view)
        result: T = view.known[work_out]
        return result

    return remembered
