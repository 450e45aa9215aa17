"""When the disk will be full, if the cameras go on as they have."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from webapp.intake.models import Camera
from webapp.intake.overload import disk_space, reserve_bytes

HORIZON_DAYS = 730
PREVIEW_SHARE = 0.02  # of a side's bytes
_WEEK = 7


@dataclass(frozen=True)
class CameraUse:
    camera: Camera
    bytes_a_day: float
    by_day: dict[date, int]

    def growth_on(self, day: date, today: date) -> float:
        """What arrives on a coming day, less what expires on it."""
        if self.camera.keep_days is None:
            return self.bytes_a_day
        expiring = day - timedelta(days=self.camera.keep_days)
        expired = self.by_day.get(expiring, 0) if expiring < today else self.bytes_a_day
        return self.bytes_a_day - expired * (1 - PREVIEW_SHARE)


@dataclass(frozen=True)
class Forecast:
    """The disk's sizes are None for an object store. `days_left` is None if it lasts beyond the horizon."""

    total_bytes: int | None
    free_bytes: int | None
    days_left: int | None
    cameras: list[CameraUse]

    @property
    def bytes_a_day(self) -> float:
        return sum(use.bytes_a_day for use in self.cameras)

    @property
    def full_on(self) -> date | None:
        return None if self.days_left is None else timezone.localdate() + timedelta(days=self.days_left)


def disk_forecast() -> Forecast:
    """Full means that only the reserve is left, when cameras begin to be refused."""
    today, space = timezone.localdate(), disk_space()
    uses = [_use(camera, today) for camera in Camera.objects.all()]
    if space is None:
        return Forecast(None, None, None, uses)
    room: float = space[1] - reserve_bytes()
    for days in range(HORIZON_DAYS):
        if room < 0 or (room := room - sum(use.growth_on(today + timedelta(days + 1), today) for use in uses)) < 0:
            return Forecast(*space, days, uses)
    return Forecast(*space, None, uses)


def _use(camera: Camera, today: date) -> CameraUse:
    """The mean of the last week's whole days. A newer camera's first and present days are partial: it has its best."""
    by_day = dict(camera.days.values_list("day", "scan_bytes"))
    week = [by_day.get(today - timedelta(days), 0) for days in range(1, _WEEK + 1)]
    is_new = not by_day or min(by_day) >= today - timedelta(_WEEK)
    return CameraUse(camera, max(by_day.values(), default=0) if is_new else sum(week) / _WEEK, by_day)
