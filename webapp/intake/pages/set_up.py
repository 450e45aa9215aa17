"""Shows what a camera saw last, calibrates it from that, and tries its file-name pattern."""

from base64 import b64encode
from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from detection.archives import relative_name
from detection.errors import InputError
from detection.files import is_image_name
from detection.imaging.calibrate import filling_scale
from detection.imaging.sighting import sight
from webapp.accounts.access import administrators_only, current_user
from webapp.boards.models import Side
from webapp.intake import cameras
from webapp.intake.files.names import is_scan, read_address
from webapp.intake.models import Camera
from webapp.intake.pages.forms import CalibrationForm, PatternForm

_SUPPOSED_WIDTH_MM = 200  # of the image, until the camera has a scale


@administrators_only
def set_up(request: HttpRequest, pk: int) -> HttpResponse:
    camera, user = get_object_or_404(Camera, pk=pk), current_user(request)
    side, posted = _last_side(camera), request.POST
    if request.headers.get("HX-Request"):  # a page that waits for the first scan asks for news
        return HttpResponse(status=204, headers={"HX-Refresh": "true"} if side and not _is_open(side) else {})
    calibration = CalibrationForm(camera, posted if "side" in posted else None, initial={"side": side and side.pk})
    initial = {"name_pattern": camera.name_pattern, "example": _last_name(camera, side)}
    pattern = PatternForm(posted if "name_pattern" in posted else None, initial=initial)
    if pattern.is_valid():
        camera.name_pattern = pattern.cleaned_data["name_pattern"]
        cameras.change(camera, ["name_pattern"], user)
        messages.success(request, "The pattern was saved.")
        return redirect(request.path)
    if calibration.is_valid():
        known = calibration.cleaned_data
        shown = get_object_or_404(camera.stored_sides(), pk=known["side"])
        try:
            cameras.calibrate(camera, shown, known["known_width_mm"], known.get("known_length_mm"), user)
        except InputError as error:
            calibration.add_error(None, str(error))
        else:
            messages.success(request, f"Calibrated: {camera.mm_per_px_x:.4g} by {camera.mm_per_px_y:.4g} mm per pixel.")
            return redirect(request.path)
    context = {"camera": camera, "side": side, "calibration": calibration, "pattern": pattern}
    seen = _seen(camera, side) if side else {}
    return render(request, "intake/cameras/set_up.html", context | seen | _reading(camera, PatternForm(initial)))


@administrators_only
def try_pattern(request: HttpRequest, pk: int) -> HttpResponse:
    reading = _reading(get_object_or_404(Camera, pk=pk), PatternForm(request.GET))
    return render(request, "intake/cameras/reading.html", reading)


def _is_open(side: Side) -> bool:
    return side.state == Side.State.OPEN


def _last_side(camera: Camera) -> Side | None:
    """On a running line, the very last is still arriving."""
    return min(camera.stored_sides().select_related("board")[:5], key=_is_open, default=None)


def _last_name(camera: Camera, side: Side | None) -> str:
    refusal = camera.refusals.first()
    if refusal and is_image_name(PurePosixPath(refusal.subject)) and not (side and side.last_scan_at > refusal.at):
        return refusal.subject
    scan = side and side.scans.order_by("frame").last()
    return (scan and scan.original_name) or "B17_top_3.jpg"


def _seen(camera: Camera, side: Side) -> dict[str, Any]:
    """By the camera's settings as they are now, which may not be those by which the side was inspected."""
    try:
        sources = side.sources()
        scale = camera.scale or filling_scale(sources, camera.axis, _SUPPOSED_WIDTH_MM, None, camera.optics)
        sighting = sight(sources, scale)
    except InputError as error:
        return {"problem": str(error)}
    except OSError:
        return {"problem": "Its scans cannot be read from the storage."}
    return {"picture": b64encode(sighting.jpeg).decode(), "layout": sighting.layout, "problem": sighting.problem}


def _reading(camera: Camera, form: PatternForm) -> dict[str, Any]:
    if not form.is_valid():
        return {"misread": " ".join(str(error) for errors in form.errors.values() for error in errors)}
    if not (example := form.cleaned_data["example"].lstrip("/")):
        return {}
    try:
        if not is_scan(path := relative_name(example)):
            raise InputError("This is not an image’s final name, such as one that ends in .jpg, so it is passed over.")
        address = read_address(path, form.cleaned_data["name_pattern"])
        return {"address": address, "side_name": address.side_among(camera.sides)}
    except InputError as error:
        return {"misread": str(error)}
