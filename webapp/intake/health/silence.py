"""Notices a camera that has stopped sending while the mill is at work."""

from datetime import timedelta

from django.utils import timezone

from webapp.analytics.shifts import Calendar
from webapp.intake.activity import Activity, camera_activity
from webapp.intake.health.alerts import set_camera_alerts


def watch_silence() -> None:
    calendar = Calendar()
    set_camera_alerts("camera_silent", {each.camera: _trouble(each, calendar) for each in camera_activity()})


def _trouble(activity: Activity, calendar: Calendar) -> str | None:
    """One that has never sent anything is still being installed."""
    camera, since, now = activity.camera, activity.last_seen_at, timezone.now()
    if not (since and camera.silent_minutes and camera.is_connected):
        return None
    worked = (min(stint.end, now) - max(stint.start, since) for stint in calendar.begun_by(now) if stint.end > since)
    if sum(worked, timedelta()) < timedelta(minutes=camera.silent_minutes):
        return None
    last = timezone.localtime(since)
    return f"No scan has come from camera {camera} on {camera.line} since {last.day} {last:%b, %H:%M}."
