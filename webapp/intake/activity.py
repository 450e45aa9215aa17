"""What each camera has delivered, and what it was refused."""

from dataclasses import dataclass
from datetime import datetime

from django.db import connection
from django.db.models import Max, Q, Sum
from django.utils import timezone

from webapp import rows
from webapp.intake.models import Camera, CameraDay, Refusal

REFUSALS_KEPT = 20
_TABLE = CameraDay._meta.db_table
# Written out, since it runs for every frame and the ORM cannot add to a row that may not exist yet.
_COUNT = (
    f"INSERT INTO {_TABLE} (camera_id, day, scans, scan_bytes, last_seen_at) VALUES (%s, %s, 1, %s, %s) "
    f"ON CONFLICT (camera_id, day) DO UPDATE SET scans = {_TABLE}.scans + 1, "
    f"scan_bytes = {_TABLE}.scan_bytes + excluded.scan_bytes, last_seen_at = excluded.last_seen_at"
)


@dataclass(frozen=True)
class Activity:
    camera: Camera
    last_seen_at: datetime | None
    scans_today: int
    scans: int
    scan_bytes: int


def count_scan(camera: Camera, size: int, at: datetime) -> None:
    day, moment = (
        connection.ops.adapt_datefield_value(timezone.localdate(at)),
        connection.ops.adapt_datetimefield_value(at),
    )
    rows.run(_COUNT, (camera.pk, day, size, moment))


def camera_activity(**filters: object) -> list[Activity]:
    cameras = Camera.objects.filter(**filters).select_related("line").order_by("line__name", "name")
    counted = cameras.annotate(
        seen=Max("days__last_seen_at"),
        today=Sum("days__scans", filter=Q(days__day=timezone.localdate()), default=0),
        scans=Sum("days__scans", default=0),
        size=Sum("days__scan_bytes", default=0),
    )
    return [Activity(camera, camera.seen, camera.today, camera.scans, camera.size) for camera in counted]


def note_refusal(camera: Camera, subject: str, reason: object) -> None:
    """The same refusal again only moves to the top."""
    said = {"subject": _printable(subject), "reason": _printable(str(reason))}
    if not camera.refusals.filter(**said).update(at=timezone.now()):
        camera.refusals.create(at=timezone.now(), **said)
        Refusal.objects.filter(pk__in=list(camera.refusals.values_list("pk", flat=True)[REFUSALS_KEPT:])).delete()


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text[:1000])
