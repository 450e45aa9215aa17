"""Registers cameras outside the web admin."""

from django.core.exceptions import ValidationError
from django.db import transaction

from detection.errors import InputError
from detection.imaging.scale import Scale
from webapp.boards.models import Line
from webapp.intake.models import Camera

MAIN_LINE = "Main line"


@transaction.atomic
def add_camera(name: str, scale: Scale, line_name: str = MAIN_LINE) -> tuple[Camera, str]:
    """The camera and its token."""
    line = Line.objects.filter(name=line_name).first() or Line(name=line_name)
    camera = Camera(
        name=name.strip(), line=line, mm_per_px_x=scale.x, mm_per_px_y=scale.y, length_axis=scale.length_axis
    )
    try:
        line.full_clean()
        line.save()
        camera.full_clean(exclude=["line"])
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    return camera, camera.issue_token()
