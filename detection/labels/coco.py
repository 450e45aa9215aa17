"""COCO labels: one JSON file for many images, with boxes, polygons or masks in pixels."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from detection.geometry import Floats
from detection.labels.drawn import Drawing, Shape, as_points, faults_at, rectangle


def read(document: Any) -> list[Drawing] | None:
    if not (isinstance(document, dict) and {"images", "annotations", "categories"} <= document.keys()):
        return None
    names = {str(category["id"]): str(category["name"]) for category in document["categories"]}
    groups = {category.get("supercategory") for category in document["categories"]}
    used = {str(annotation.get("category_id")) for annotation in document["annotations"]}
    classes = [name for id, name in names.items() if id in used or name not in groups]  # Roboflow lists the group too
    by_image = defaultdict(list)
    for number, annotation in enumerate(document["annotations"], 1):
        by_image[str(annotation["image_id"])].append((f"annotation {annotation.get('id', number)}", annotation))
    if len({str(image["id"]) for image in document["images"]}) < len(document["images"]):
        raise ValueError("two images have the same id.")
    return [
        Drawing(
            partial(_shapes, by_image[str(image["id"])], names),
            size_px=(image.get("width"), image.get("height")),
            image=str(image["file_name"]),
            classes=classes,
        )
        for image in document["images"]
    ]


def _shapes(annotations: list[tuple[str, dict[str, Any]]], names: dict[str, str]) -> Iterator[Shape]:
    for place, annotation in annotations:
        with faults_at(place):
            if (category := str(annotation["category_id"])) not in names:
                raise ValueError(f"category {category} is not among the file's categories.")
            # CVAT, which alone writes `attributes`, calls every painted mask a crowd.
            crowd = annotation.get("iscrowd") in (1, "1") and "attributes" not in annotation
            yield Shape(place, names[category], _points(annotation), "a crowd is not one defect" if crowd else "")


def _points(annotation: dict[str, Any]) -> Floats:
    outline, rotation = annotation.get("segmentation"), (annotation.get("attributes") or {}).get("rotation")
    if isinstance(outline, dict) and isinstance(outline["counts"], list) and len(outline["counts"]) > 1:
        return _run_ends(outline["counts"], int(outline["size"][0]))
    if isinstance(outline, list) and not rotation:
        polygons = [part for part in outline if isinstance(part, list)] or [outline]
        if sum(map(len, polygons)) >= 6:
            return np.concatenate([as_points(part) for part in polygons if part])
    if len(annotation["bbox"]) != 4:
        raise ValueError("expected a bbox of x, y, width and height.")
    corner, size = as_points(annotation["bbox"])
    return rectangle(corner, corner + size, rotation or 0)


def _run_ends(counts: list[int], height_px: int) -> Floats:
    """Points whose hull is the mask's. Its runs go down the columns, background first."""
    ends = np.cumsum(counts)[: len(counts) // 2 * 2].reshape(-1, 2) - [0, 1]
    x, y = np.divmod(ends, max(height_px, 1))
    y[x[:, 0] != x[:, 1]] = 0, height_px - 1
    return (np.stack((x, y), -1).reshape(-1, 1, 2) + np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])).reshape(-1, 2)
