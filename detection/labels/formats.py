"""The label formats. A new one needs a module with `read`, and a row here."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from detection.errors import InputError
from detection.files import read_text
from detection.labels import coco, dota, labelme, voc, yolo
from detection.labels.drawn import Drawing, faults_at

MAX_BYTES = 2**29


@dataclass(frozen=True)
class Format:
    name: str
    suffix: str
    read: Callable[[Any], list[Drawing] | None]  # takes the parsed file; None if that is in another format


# The first that recognises a file reads it. YOLO takes any text, so it comes last.
FORMATS = (
    Format("COCO", ".json", coco.read),
    Format("Pascal VOC", ".xml", voc.read),
    Format("X-AnyLabeling or LabelMe", ".json", labelme.read),
    Format("DOTA", ".txt", dota.read),
    Format("YOLO", ".txt", yolo.read),
)
PARSERS: dict[str, Callable[[str], Any]] = {
    ".txt": str,
    ".json": json.loads,
    ".xml": lambda text: ElementTree.fromstring(text.strip()),
}


def read_label_file(path: Path) -> list[tuple[Format, Drawing]]:
    """Nothing, for a file that holds something other than labels."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is larger than {MAX_BYTES // 2**20} MB.")
    text, suffix = read_text(path), path.suffix.lower()
    with faults_at(path.name):
        document = PARSERS[suffix](text)
        for format in FORMATS:
            if format.suffix == suffix and (drawings := format.read(document)) is not None:
                return [(format, drawing) for drawing in drawings]
    return []
