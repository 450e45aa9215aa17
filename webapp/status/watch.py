"""Raises the alerts about the site itself."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.template.defaultfilters import filesizeformat, pluralize
from django.urls import reverse
from django.utils import timezone

from webapp.intake.forecast import disk_forecast
from webapp.intake.models import Uptime
from webapp.intake.overload import reserve_bytes
from webapp.notices.alerts import set_alert
from webapp.status import readings
from webapp.status.models import Worker

LONGEST_WAIT = timedelta(minutes=2)
WORKER_MISSED_AFTER = timedelta(minutes=1)
DISK_WARNING_DAYS = 7
_FORGET_WORKER_AFTER = timedelta(hours=1)


def watch_site() -> None:
    now = timezone.now()
    Worker.objects.filter(seen_at__lt=now - _FORGET_WORKER_AFTER).delete()
    checks = {"disk": _disk, "time_zone": _time_zone}
    if Uptime.objects.filter(since__lte=now - WORKER_MISSED_AFTER).exists():  # workers need a moment after an outage
        checks |= {"no_worker": _no_worker, "queue": _queue}
    for kind, trouble in checks.items():
        set_alert(kind, "", trouble(), reverse("status"))


def _no_worker() -> str | None:
    if Worker.objects.filter(seen_at__gt=timezone.now() - WORKER_MISSED_AFTER).exists():
        return None
    return "No worker is running. Scans are kept, but no board is graded."


def _queue() -> str | None:
    queue = readings.queue()
    if queue.longest_wait < LONGEST_WAIT:
        return None
    minutes = queue.longest_wait // timedelta(minutes=1)
    return f"Grading is {minutes:,} minutes behind the line, with {queue.live:,} board{pluralize(queue.live)} waiting."


def _disk() -> str | None:
    forecast = disk_forecast()
    free, days = forecast.free_bytes, forecast.days_left
    if free is None:
        return None
    if free < reserve_bytes():
        return f"The disk is full, so scans are refused: {filesizeformat(free)} is free."
    if free < 2 * reserve_bytes() or (days is not None and days < DISK_WARNING_DAYS):
        return f"The disk is nearly full: {filesizeformat(free)} is free. Add space, or keep scans for fewer days."
    return None


def _time_zone() -> str | None:
    """A worker decides to which of the mill's days a board is added."""
    now = timezone.localtime()
    for worker in readings.live_workers():
        if now.astimezone(ZoneInfo(worker.time_zone)).utcoffset() != now.utcoffset():
            return (
                f"The worker on {worker.host} is in {worker.time_zone}, and the site in {settings.TIME_ZONE}, so daily "
                "totals are wrong. Set its KNOTLINE_TIME_ZONE, and then run `knotline rebuild_totals`."
            )
    return None
