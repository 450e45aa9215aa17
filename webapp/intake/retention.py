"""Deletes the scans of sides that are older than their camera's choice. A preview and every result stay."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from detection.imaging.layout import Layout
from detection.imaging.picture import side_picture
from webapp.boards.models import Side
from webapp.intake.jobs import locked_board
from webapp.intake.models import Camera
from webapp.intake.overload import storage_is_there
from webapp.intake.status import FINISHED
from webapp.storage import delete_on_commit, store_scan
from webapp.tasks import queue
from webapp.tasks.models import Task

TASK = "expire_scans"
PREVIEW_MM_PER_PX = 0.5
_GATHER = timedelta(minutes=15)  # so that a task is started for many sides, and not for each


def due_sides(camera: Camera, overdue_by: timedelta = timedelta()) -> QuerySet[Side]:
    """Never of a board that QA has worked on, or that still waits for a worker, a retry or a scale."""
    if camera.keep_days is None:
        return Side.objects.none()
    reviewed = Side.objects.filter(board=OuterRef("board"), reviewed=True)
    return camera.stored_sides().filter(
        ~Exists(reviewed),
        last_scan_at__lt=timezone.now() - timedelta(days=camera.keep_days) - overdue_by,
        inspected_revision=F("revision"),
        mm_per_px_x__isnull=False,
        board__status__in=FINISHED,
        board__job=None,
        board__reviewed_at=None,
        board__override_grade="",
    )


def start_expiring() -> None:
    tasks = Task.objects.filter(kind=TASK)
    if tasks.filter(free_at__isnull=False).exists():
        return
    if any(due_sides(camera, _GATHER).exists() for camera in Camera.objects.all()):
        tasks.filter(free_at=None).delete()  # only the last run is of interest
        queue.start(TASK, "Deleting expired scans")


def all_due_sides() -> Iterator[Side]:
    """The oldest few of each camera in turn, so that one camera's backlog holds up no other."""
    while sides := [side for camera in Camera.objects.all() for side in due_sides(camera).reverse()[:20]]:
        yield from sides


def expire(side: Side) -> bool:
    """False if the side has come to be needed while its preview was made."""
    preview = _preview(side)
    with transaction.atomic():
        camera = Camera.objects.filter(pk=side.camera_id or 0).first()
        if not (
            locked_board(side.board_id) and camera and due_sides(camera).filter(pk=side.pk, revision=side.revision)
        ):
            delete_on_commit([preview])
            return False
        Side.objects.filter(pk=side.pk).update(expired=True, preview=preview, scan_bytes=0)
        delete_on_commit(list(side.scans.values_list("file", flat=True)))
        side.scans.update(file="")
    return True


def _preview(side: Side) -> str:
    """None is made where no board was found, or where someone has deleted the scans by hand."""
    if not (side.layout and side.scale):
        return ""
    try:
        picture = side_picture(side.sources(), side.scale, Layout.model_validate(side.layout), PREVIEW_MM_PER_PX)
    except FileNotFoundError:
        if storage_is_there():
            return ""
        raise
    return store_scan(picture, "jpeg")
