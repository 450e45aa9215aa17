"""X-AnyLabeling and LabelMe labels: one JSON file an image, with each shape's points in pixels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from detection.labels.drawn import Drawing, Shape, as_points, faults_at, rectangle


def read(document: Any) -> list[Drawing] | None:
    if not (isinstance(document, dict) and "shapes" in document):
        return None
    return [
        Drawing(lambda: _shapes(document["shapes"]), size_px=(document.get("imageWidth"), document.get("imageHeight")))
    ]


def _shapes(shapes: list[dict[str, Any]]) -> Iterator[Shape]:
    for number, shape in enumerate(shapes, 1):
        with faults_at(place := f"shape {number}"):
            points, kind = as_points(shape["points"]), shape.get("shape_type")
            if kind == "circle":
                radius = np.hypot(*points[1] - points[0])
                points = rectangle(points[0] - radius, points[0] + radius)
            elif kind in ("rectangle", "mask") and len(points) == 2:
                points = rectangle(*points)
            yield Shape(place, str(shape["label"] or ""), points)
