"""Notices a run of dark or blurred images, against what the camera's own first images were like."""

from collections import Counter
from statistics import median

from django.db.models import F

from detection.imaging.look import SMOOTH, Look
from webapp.intake.health.alerts import set_camera_alerts
from webapp.intake.models import Camera

RUN, BAD_IN_RUN, LEARNT_FROM = 10, 8, 30  # sides
DARK_BELOW, BLURRED_BELOW = 0.6, 0.4  # shares of the usual light, and of the usual fine detail
_ADVICE = {
    "dark": "are much darker than usual. Check the lamps and the exposure.",
    "blurred": "are blurred. Check the focus, and clean the lens.",
    "blank": "show no board. Check the lamps, the lens and the trigger.",
}


def watch_images() -> None:
    set_camera_alerts("camera_images", {camera: _trouble(camera) for camera in Camera.objects.all()})


def learn_look(camera: Camera, sides: int = RUN) -> None:
    """Takes its last sides as usual. That is not done continually, or dust that gathers slowly would pass."""
    looks = [look for look in _looks(camera, sides) if look]
    if len(looks) > sides / 2:
        camera.usual_look = {name: median(getattr(look, name) for look in looks) for name in Look.model_fields}
        Camera.objects.filter(pk=camera.pk).update(usual_look=camera.usual_look)


def _looks(camera: Camera, count: int) -> list[Look | None]:
    """Newest first, with None for a side on which no board was found. Workers measured them as they inspected."""
    last = list(camera.stored_sides().values_list("pk", flat=True)[: 4 * count])
    sides = camera.stored_sides().filter(pk__in=last, inspected_revision=F("revision"), mm_per_px_x=camera.mm_per_px_x)
    looks = sides.exclude(mm_per_px_x=None).values_list("layout__look", flat=True)[:count]
    return [Look.model_validate(look) if look else None for look in looks]


def _trouble(camera: Camera) -> str | None:
    if camera.usual_look is None and len(_looks(camera, LEARNT_FROM)) == LEARNT_FROM:
        learn_look(camera, LEARNT_FROM)
    usual = Look.model_validate(camera.usual_look) if camera.usual_look else None
    faults = Counter(fault for look in _looks(camera, RUN) if (fault := _fault(look, usual)))
    if faults.total() < BAD_IN_RUN:
        return None
    return f"The last images of camera {camera} on {camera.line} {_ADVICE[faults.most_common(1)[0][0]]}"


def _fault(look: Look | None, usual: Look | None) -> str | None:
    if look is None:
        return "blank"
    if usual and look.brightness < DARK_BELOW * usual.brightness:
        return "dark"
    return "blurred" if usual and look.sharpness - SMOOTH < BLURRED_BELOW * (usual.sharpness - SMOOTH) else None
