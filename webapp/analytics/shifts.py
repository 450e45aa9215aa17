"""The mill's days and shifts. They follow its wall clock, so one with a clock change is an hour longer or shorter."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from webapp.analytics.models import Shift

DAY = timedelta(days=1)


def instant(day: date, clock: time = time()) -> datetime:
    """In UTC, where an hour that repeats is two hours. Of a time that the clock shows twice, it is the first."""
    return datetime.combine(day, clock, timezone.get_default_timezone()).astimezone(UTC)


def whole_hour(at: datetime) -> datetime:
    return timezone.localtime(at).replace(minute=0, second=0, microsecond=0).astimezone(UTC)


class Stint(NamedTuple):
    """One shift on one day."""

    shift_id: int
    name: str
    start: datetime
    end: datetime

    def __str__(self) -> str:
        start, end = timezone.localtime(self.start), timezone.localtime(self.end)
        day = f"{start:%a} {start.day} {start:%b}"
        return f"{self.name}, {day}, {start:%H:%M}–{end:%H:%M}" if self.shift_id else day


class Calendar:
    def __init__(self) -> None:
        self.shifts = list(Shift.objects.all())
        hours = sorted((shift.pk, str(shift.starts), str(shift.ends), sorted(shift.weekdays)) for shift in self.shifts)
        self.stamp = hashlib.sha256(f"{timezone.get_default_timezone_name()} {hours}".encode()).hexdigest()[:12]

    def place(self, at: datetime) -> dict[str, Any]:
        """The key under which a board that was scanned then is counted."""
        day = timezone.localdate(at)
        near = [*self._starting(day - DAY), *self._starting(day)]
        changes = [change for stint in near for change in (stint.start, stint.end) if change <= at]
        shift_id = next((stint.shift_id for stint in near if stint.start <= at < stint.end), 0)
        return {"day": day, "hour": max([whole_hour(at), *changes]), "shift_id": shift_id}

    def begun_by(self, at: datetime) -> Iterator[Stint]:
        """The shifts of the two weeks or so before, latest first. A mill that has defined none works in days."""
        for day in (timezone.localdate(at) - ago * DAY for ago in range(15)):
            stints = self._starting(day) if self.shifts else [Stint(0, "Day", instant(day), instant(day + DAY))]
            yield from (stint for stint in reversed(stints) if stint.start <= at)

    def _starting(self, day: date) -> list[Stint]:
        return [
            Stint(
                shift.pk,
                shift.name,
                instant(day, shift.starts),
                instant(day if shift.ends > shift.starts else day + DAY, shift.ends),
            )
            for shift in self.shifts
            if day.weekday() in shift.weekdays
        ]
