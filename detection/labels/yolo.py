"""YOLO labels: a class index, then a box, four corners or an outline, in shares of the image's size."""

import re
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from detection.classes import class_id
from detection.errors import InputError
from detection.files import find_images, read_text
from detection.labels.sample import LabelledSet, Sample

_BOX_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def read_yolo(root: Path) -> LabelledSet:
    """Every image under `root`. Its labels are beside it, or in the `labels` folder that mirrors `images`."""
    found = LabelledSet()
    names_by_folder: dict[Path, list[str]] = {}
    for image in find_images(root):
        labels = _label_file(image)
        if labels is None:
            found.unlabelled.append(image)
            continue
        if labels.parent not in names_by_folder:
            names_by_folder[labels.parent] = _class_names(labels.parent, root)
        try:
            found.samples.append(_read_sample(image, labels, names_by_folder[labels.parent], found.skipped_boxes))
        except InputError as error:
            found.faults.append(str(error))
    if not found.samples:
        raise InputError(found.faults[0] if found.faults else "No image has a YOLO label file.")
    found.classes = list(dict.fromkeys(name for names in names_by_folder.values() for name in names))
    return found


def _label_file(image: Path) -> Path | None:
    image = image.absolute()
    candidates = [image] + [
        folder.with_name(name) / image.relative_to(folder)
        for folder in image.parents
        if folder.name.lower() == "images"
        for name in ("labels", "Labels")
    ]
    files = (path.with_suffix(suffix) for path in candidates for suffix in (".txt", ".TXT"))
    return next((path for path in files if path.is_file()), None)


def _class_names(labels: Path, root: Path) -> list[str]:
    """From the nearest `data.yaml` or `classes.txt`, looking up to two folders above the one that was given."""
    top = root.absolute().parent.parent
    for folder in (labels.absolute(), *labels.absolute().parents):
        for path in sorted(folder.glob("*.y*ml")):
            if names := _yaml_names(path):
                return [class_id(name) for name in names]
        if (path := folder / "classes.txt").is_file():
            return [class_id(line) for line in read_text(path).splitlines() if line.strip()]
        if folder == top:
            break
    raise InputError("The labels have no class names. Add a data.yaml with `names`, or a classes.txt.")


def _yaml_names(path: Path) -> list[str]:
    try:
        # Only the names are wanted, and "D:\data" in another entry is not valid YAML.
        document = yaml.safe_load(read_text(path).replace("\\", "/").replace("\xa0", " ").expandtabs(2))
        names = document.get("names", []) if isinstance(document, dict) else []
        if isinstance(names, dict):
            by_index = {int(index): name for index, name in names.items()}
            names = [by_index[index] for index in range(len(by_index))]
        if isinstance(names, list) and None in names:
            raise ValueError(f"class {names.index(None)} has no name.")
        return [str(name) for name in names] if isinstance(names, list) else []
    except KeyError as error:
        raise InputError(f"{path.name} names no class {error}. Number the names from 0, without gaps.") from error
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{path.name} does not list class names numbered from 0: {error}") from error


def _read_sample(image: Path, labels: Path, names: list[str], skipped: list[str]) -> Sample:
    sample = Sample(image, [], [])
    for number, line in enumerate(read_text(labels).splitlines(), 1):
        if not line.strip(" \t,;") or line.lstrip().startswith("#"):
            continue
        try:
            index, outline = _parse(line, len(names))
        except ValueError as error:
            raise InputError(f"{labels.name}, line {number}: {error}") from error
        if np.ptp(outline, axis=0).min() == 0:
            skipped.append(f"{labels.name}, line {number}: the box has no size")
        else:
            sample.classes.append(names[index])
            sample.outlines.append(outline)
    return sample


def _parse(line: str, classes: int) -> tuple[int, NDArray[np.float64]]:
    words = [word for word in re.split(r",?[\s;]+", line.strip(" \t,;")) if word]
    words = words[0].split(",") if len(words) == 1 else [word.replace(",", ".") for word in words]
    index, *values = (float(word) for word in words)
    if not (index.is_integer() and 0 <= index < classes):
        raise ValueError(f"class {index:g} is not one of the {classes} named classes.")
    if len(values) < 4 or len(values) % 2:
        raise ValueError("expected a class, then a box of 4 numbers or x, y pairs.")
    points = np.reshape(values, (-1, 2))
    if not (np.abs(points - 0.5) <= 1).all():
        raise ValueError("coordinates must be shares of the image's size, from 0 to 1.")
    return int(index), points[0] + _BOX_CORNERS * points[1] if len(points) == 2 else points
