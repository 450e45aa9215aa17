"""Writes labelled images as a data set that Ultralytics reads as it is."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import cv2
import numpy as np
import shapely
import yaml
from PIL import ExifTags, Image

from detection.errors import InputError
from detection.files import natural_key
from detection.geometry import Floats, smallest_rectangles
from detection.imaging.decode import check_image
from detection.imaging.resample import load_image
from detection.imaging.scale import MIN_MM_PER_PX, Scale
from detection.labels.splitting import hold_out

Member = tuple[str, bytes]
_PNG_BIT_DEPTH_AT = 24


@dataclass(frozen=True)
class ExportImage:
    """Outlines are (points, 2) shares of the image's width and height, as displayed."""

    name: str
    read: Callable[[], bytes]
    width_px: int
    height_px: int
    classes: Sequence[str]
    outlines: Sequence[Floats]


@dataclass(frozen=True)
class _Written:
    """An image in the export. Its shapes are class numbers, and outlines in pixels that stay inside it."""

    split: str
    file: PurePosixPath
    size_px: tuple[int, int]
    shapes: list[tuple[int, Floats]]


def export_files(kind: str, images: Iterable[ExportImage], classes: Sequence[str]) -> Iterator[Member]:
    """The members of a zip file, one at a time. Images that cannot be read are listed in `left-out.txt`."""
    _, write_labels = EXPORTS[kind]
    ordered = sorted(images, key=lambda image: natural_key(image.name))
    names = list(dict.fromkeys([*classes, *(name for image in ordered for name in image.classes)]))
    training_count = max(1, len(hold_out(ordered)[0]))
    written, left_out = [], []
    for at, (image, stem) in enumerate(zip(ordered, _unique_stems(ordered), strict=True)):
        try:
            suffix, data = _plain_image(image.read())
        except (InputError, FileNotFoundError) as error:
            left_out.append(f"{image.name}: {error if isinstance(error, InputError) else 'The file is gone.'}\n")
            continue
        split, file = "train" if at < training_count else "val", PurePosixPath(stem + suffix)
        written.append(_Written(split, file, (image.width_px, image.height_px), _shapes_inside(image, names)))
        yield f"images/{split}/{file}", data
    yield from write_labels(written, names)
    if left_out:
        yield "left-out.txt", "".join(left_out).encode()


def _unique_stems(images: list[ExportImage]) -> Iterator[str]:
    """Labels pair with images by stem, so namesakes take their folders' names, and then a number."""
    paths = [PurePosixPath(image.name.replace("\\", "/")) for image in images]
    counts, taken = Counter(path.stem.casefold() for path in paths), Counter[str]()
    for path in paths:
        wanted = path.stem if counts[path.stem.casefold()] == 1 else f"{path.parent}/{path.stem}"
        stem = wanted = re.sub(r'[\x00-\x1f/:*?"<>|]', "_", wanted)[-100:].lstrip("._") or "image"
        while taken[stem.casefold()]:
            taken[wanted.casefold()] += 1
            stem = f"{wanted}_{taken[wanted.casefold()]}"
        taken[stem.casefold()] += 1
        yield stem


def _plain_image(data: bytes) -> tuple[str, bytes]:
    """Upright 8-bit JPEG and PNG files as they are. Tools disagree on the rest, so those become such a PNG."""
    format = check_image(data).format
    if format == "JPEG" or (format == "PNG" and data[_PNG_BIT_DEPTH_AT] <= 8):
        with Image.open(io.BytesIO(data)) as image:
            if image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
                return ".jpg" if format == "JPEG" else ".png", data
    unscaled = load_image(data, Scale(MIN_MM_PER_PX, MIN_MM_PER_PX, "x"), MIN_MM_PER_PX)
    return ".png", cv2.imencode(".png", unscaled.pixels)[1].tobytes()


def _shapes_inside(image: ExportImage, names: list[str]) -> list[tuple[int, Floats]]:
    """An outline is cut at the image's edge. Moving its corners inside would turn a thin crack."""
    shapes = []
    for name, outline in zip(image.classes, image.outlines, strict=True):
        points = np.asarray(outline, float)
        part = shapely.clip_by_rect(shapely.MultiPoint(points).convex_hull, 0, 0, 1, 1)
        if part.area > 0:
            whole = points.min() >= 0 and points.max() <= 1 and shapely.Polygon(points).is_valid
            points = points if whole else shapely.get_coordinates(part)[:-1]
            shapes.append((names.index(name), points * (image.width_px, image.height_px)))
    return shapes


def _box(points: Floats) -> Floats:
    return np.array([(points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)])


def _corners(points: Floats) -> Floats:
    return points if len(points) == 4 else smallest_rectangles([points])[0]


def _write_yolo(values: Callable[[Floats], Floats], images: list[_Written], names: list[str]) -> Iterator[Member]:
    for image in images:
        rows = [(index, (values(points) / image.size_px).clip(0, 1).ravel()) for index, points in image.shapes]
        lines = [f"{index} {' '.join(f'{share:.7f}' for share in shares)}\n" for index, shares in rows]
        yield f"labels/{image.split}/{image.file.stem}.txt", "".join(lines).encode()
    splits = [image.split for image in images] or ["train"]  # a lone image serves as both
    # Without `path`, Ultralytics looks beside this file.
    data = {"train": f"images/{splits[0]}", "val": f"images/{splits[-1]}", "names": dict(enumerate(names))}
    yield "data.yaml", yaml.safe_dump(data, allow_unicode=True, sort_keys=False).encode()


def _write_coco(images: list[_Written], names: list[str]) -> Iterator[Member]:
    categories = [{"id": id, "name": name} for id, name in enumerate(names, 1)]
    documents: dict[str, dict[str, Any]] = {}
    count = 0
    for id, image in enumerate(images, 1):
        empty = {"info": {}, "images": [], "annotations": [], "categories": categories}
        document, (width, height) = documents.setdefault(image.split, empty), image.size_px
        document["images"].append({"id": id, "file_name": str(image.file), "width": width, "height": height})
        for index, points in image.shapes:
            count += 1
            document["annotations"].append(
                {
                    "id": count,
                    "image_id": id,
                    "category_id": index + 1,
                    "bbox": np.r_[points.min(0), np.ptp(points, axis=0)].round(3).tolist(),
                    "segmentation": [points.round(3).ravel().tolist()],
                    "area": round(shapely.Polygon(points).area, 3),
                    "iscrowd": 0,
                }
            )
    for split, document in documents.items():
        yield f"annotations/instances_{split}.json", json.dumps(document).encode()


EXPORTS: dict[str, tuple[str, Callable[[list[_Written], list[str]], Iterator[Member]]]] = {
    "yolo": ("YOLO boxes", partial(_write_yolo, _box)),
    "yolo-obb": ("YOLO oriented boxes", partial(_write_yolo, _corners)),
    "coco": ("COCO", _write_coco),
}
