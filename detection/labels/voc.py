"""Pascal VOC labels: one XML file an image, with roLabelImg's and CVAT's ways of turning a box."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from detection.geometry import Floats, box_corners
from detection.labels.drawn import Drawing, Shape, as_points, faults_at, rectangle


def read(document: Element) -> list[Drawing] | None:
    if document.tag != "annotation":
        return None
    return [
        Drawing(lambda: _shapes(document), size_px=(document.findtext("size/width"), document.findtext("size/height")))
    ]


def _shapes(document: Element) -> Iterator[Shape]:
    for number, item in enumerate(document.iterfind("object"), 1):
        with faults_at(place := f"object {number}"):
            yield Shape(place, item.findtext("name", ""), _points(item))


def _points(item: Element) -> Floats:
    if turned := _values(item, "robndbox"):
        return box_corners([turned[key] for key in ("cx", "cy", "w", "h", "angle")])[0]
    if "x1" in (polygon := _values(item, "polygon")):
        return as_points([(polygon[f"x{at + 1}"], polygon[f"y{at + 1}"]) for at in range(len(polygon) // 2)])
    box = _values(item, "bndbox")
    rotation = item.findtext("attributes/attribute[name='rotation']/value") or "0"
    return rectangle((box["xmin"], box["ymin"]), (box["xmax"], box["ymax"]), rotation.replace(",", "."))


def _values(item: Element, tag: str) -> dict[str, str]:
    return {value.tag: (value.text or "").replace(",", ".") for value in item.iterfind(f"{tag}/*")}
