"""Adds and changes cameras. Every change is in the audit log."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from detection.errors import InputError
from detection.imaging.calibrate import scale_from_size
from detection.imaging.scale import Scale
from webapp.accounts.models import User
from webapp.audit.log import Area, record
from webapp.boards.models import Line, Side
from webapp.intake.models import Camera
from webapp.tasks import queue

MAIN_LINE = "Main line"


def line_named(name: str) -> Line:
    """A new one is not saved yet."""
    return Line.objects.named(name) or Line(name=name)


def add_camera(name: str, scale: Scale, line_name: str = MAIN_LINE, keep_days: int | None = None) -> tuple[Camera, str]:
    """The camera and its token."""
    camera = Camera(name=name.strip(), line=line_named(line_name), keep_days=keep_days)
    camera.scale = scale
    try:
        camera.line.full_clean()
        camera.full_clean(exclude=["line"])
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    return camera, register(camera, None)


@transaction.atomic
def register(camera: Camera, user: User | None) -> str:
    """Saves a new camera, and returns its token."""
    _save_new_line(camera)
    record(user, Area.SETTINGS, f"Added camera {camera} to {camera.line}. Its scans are kept {camera.kept_for}.")
    return camera.issue_token()


@transaction.atomic
def change(camera: Camera, fields: Iterable[str], user: User) -> None:
    """Saves these fields. If it has a scale now, the boards that it sent without one are inspected."""
    _save_new_line(camera)
    stored = Camera.objects.select_for_update(no_key=True).get(pk=camera.pk)
    changed = [name for name in fields if getattr(stored, name) != getattr(camera, name)]
    if not changed:
        return
    news = "; ".join(
        f"{name} from {_shown(getattr(stored, name))} to {_shown(getattr(camera, name))}" for name in changed
    )
    record(user, Area.SETTINGS, f"Edited camera {camera}: {news}.")
    if stored.scale != camera.scale:
        camera.usual_look = None
        changed.append("usual_look")
    camera.save(update_fields=changed)
    if camera.scale and not stored.scale:
        queue.start("inspect_unscaled", f"Inspecting the first boards of {camera}", user, camera=camera.pk)


def calibrate(camera: Camera, side: Side, width_mm: float, length_mm: float | None, user: User) -> None:
    """From a side that the camera sent, whose size is known."""
    if length_mm and side.state != Side.State.COMPLETE and not camera.advance_mm:
        raise InputError("Not all of this board's frames have come, so its length cannot give the scale.")
    camera.scale = scale_from_size(side.sources(), camera.axis, width_mm, length_mm, camera.optics)
    change(camera, camera.SCALE_FIELDS, user)


@transaction.atomic
def replace_token(camera: Camera, user: User) -> str:
    record(user, Area.SETTINGS, f"Replaced the token of camera {camera}.")
    return camera.issue_token()


@transaction.atomic
def revoke_token(camera: Camera, user: User) -> None:
    record(user, Area.SETTINGS, f"Revoked the token of camera {camera}.")
    Camera.objects.filter(pk=camera.pk).update(token_sha256="")


def _save_new_line(camera: Camera) -> None:
    if camera.line.pk is None:
        camera.line.save()


def _shown(value: object) -> str:
    return "none" if value in (None, "", []) else f"{value:.5g}" if isinstance(value, float) else str(value)
