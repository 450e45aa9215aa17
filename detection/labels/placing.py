"""Puts drawn shapes on their image, as shares of its displayed size."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from detection.errors import InputError
from detection.geometry import Floats
from detection.imaging.decode import read_header
from detection.labels.drawn import Drawing, Shape, faults_at

_SAME_PROPORTIONS = 0.02
# For each EXIF orientation that swaps the axes, whether displayed x and y then run backwards.
_REVERSED = {5: (False, False), 6: (True, False), 7: (True, True), 8: (False, True)}


def placed_shapes(drawing: Drawing, image: Path) -> list[Shape]:
    shapes = list(drawing.shapes())
    if drawing.in_pixels and shapes:
        size_px, orientation = _canvas(drawing, image)
        shapes = [_in_shares(shape, size_px, orientation) for shape in shapes]
    return [
        shape if _has_area(shape.points) else replace(shape, skipped_because="the box has no size") for shape in shapes
    ]


def _has_area(points: Floats) -> bool:
    return bool(np.linalg.matrix_rank(points - points[0], tol=1e-9) == 2)


def _canvas(drawing: Drawing, image: Path) -> tuple[Floats, int | None]:
    """The size that was drawn on, and the EXIF orientation if the labelling tool ignored it."""
    try:
        header = read_header(image.read_bytes())
    except InputError as error:
        raise InputError(f"{image.name}: {error}") from error
    shown = np.array([header.width_px, header.height_px], float)
    stated = np.array([float(side or 0) for side in drawing.size_px])
    if not (stated > 0).all():
        return shown, None
    if _same_proportions(stated, shown):
        return stated, None
    with Image.open(image) as opened:
        orientation = opened.getexif().get(ExifTags.Base.Orientation)
    if orientation in _REVERSED and _same_proportions(stated[::-1], shown):
        return stated, orientation
    raise ValueError(
        f"the labels were drawn on {stated[0]:g} × {stated[1]:g} pixels, but {image.name} has "
        f"{header.width_px} × {header.height_px}. Use the image that was labelled."
    )


def _same_proportions(size: Floats, other: Floats) -> bool:
    return bool(np.isclose(size[0] / other[0], size[1] / other[1], rtol=_SAME_PROPORTIONS))


def _in_shares(shape: Shape, size_px: Floats, orientation: int | None) -> Shape:
    points = shape.points / size_px
    with faults_at(shape.place):
        if not (np.abs(points - 0.5) <= 1).all():
            raise ValueError(f"the shape lies far outside the image's {size_px[0]:g} × {size_px[1]:g} pixels.")
        if shape.points.max() < 1 and _has_area(points):
            raise ValueError("coordinates must be pixels, not shares of the image's size.")
    if orientation:
        points = np.where(_REVERSED[orientation], 1 - points[:, ::-1], points[:, ::-1])
    return replace(shape, points=points)
