"""The limits on single kinds of defect that the better grades add to their cuttings."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from detection.grading.nhla.cells import FOOT_MM
from detection.grading.nhla.face import Face
from detection.grading.nhla.rules import UNSOUND
from detection.grading.spans import covered_mm

Measured = tuple[float, list[int]]  # and the defects behind it


class DefectLimit(NamedTuple):
    types: tuple[str, ...]  # none stands for every defect
    whole: str  # what a share is of: the board's "length" or "width", a "foot", or 100 "percent"
    measure: Callable[[Face, list[int]], Measured]
    words: str


def _spans_mm(face: Face, rows: list[int], axis: int) -> list[list[float]]:
    places_mm = face.defects.corners_mm[rows, :, axis]
    size_mm = face.board.width_mm if axis else face.board.length_mm
    return np.clip(np.c_[places_mm.min(1), places_mm.max(1)], 0, size_mm).tolist()


def _length(face: Face, rows: list[int]) -> Measured:
    return covered_mm(_spans_mm(face, rows, 0)), rows


def _total_length(face: Face, rows: list[int]) -> Measured:
    return sum(end - start for start, end in _spans_mm(face, rows, 0)), rows


def _width(face: Face, rows: list[int]) -> Measured:
    return covered_mm(_spans_mm(face, rows, 1)), rows


def _edges(face: Face, rows: list[int]) -> list[Measured]:
    off_middle_mm = (face.defects.centre_mm[:, 1] - face.board.width_mm / 2).round(3)
    return [_length(face, [row for row in rows if sign * off_middle_mm[row] >= 0]) for sign in (-1, 1)]


def _worse_edge(face: Face, rows: list[int]) -> Measured:
    return max(_edges(face, rows))


def _both_edges(face: Face, rows: list[int]) -> Measured:
    return sum(length_mm for length_mm, _ in _edges(face, rows)), rows


def _diameter(face: Face, rows: list[int]) -> Measured:
    return max((face.diameters_mm[row], [row]) for row in rows)


def _drift(face: Face, rows: list[int]) -> Measured:
    """A split of a foot or less is left to the rules on cuttings and on the first foot."""
    lengths_mm, angles = face.defects.length_mm, np.radians(face.defects.angle_deg)
    drifts_mm = np.minimum(lengths_mm * np.abs(np.sin(angles)), FOOT_MM * np.abs(np.tan(angles)))
    return max(((float(drifts_mm[row]), [row]) for row in rows if lengths_mm[row] > FOOT_MM), default=(0, []))


def _first_foot(face: Face, rows: list[int]) -> Measured:
    length_mm, width_mm = face.board.length_mm, face.board.width_mm
    spans_mm, defects = _spans_mm(face, rows, 0), face.defects
    ends: list[Measured] = [(0, [])]
    for from_mm in (0, length_mm - FOOT_MM):
        foot = shapely.box(from_mm, 0, from_mm + FOOT_MM, width_mm)
        there = [
            row
            for row, (start_mm, end_mm) in zip(rows, spans_mm, strict=True)
            if start_mm < from_mm + FOOT_MM and end_mm > from_mm and defects.width_mm[row] > 0
        ]
        if there:
            covered = shapely.union_all(shapely.polygons(defects.corners_mm[there]))
            ends.append((100 * shapely.intersection(covered, foot).area / foot.area, there))
    return max(ends)


FACE_LIMITS = {
    "pith": DefectLimit(("pith",), "length", _length, " mm of the length"),
    "wane": DefectLimit(("wane",), "length", _worse_edge, " mm along one edge"),
    "knot": DefectLimit(("sound_knot", "unsound_knot", "hole"), "width", _diameter, " mm"),
    "splits": DefectLimit(("split",), "length", _total_length, " mm in all"),
    "split_drift": DefectLimit(("split",), "foot", _drift, " mm across in one foot"),
    "end_not_clear": DefectLimit((), "percent", _first_foot, "%"),
    "end_unsound": DefectLimit((*UNSOUND, "hole"), "percent", _first_foot, "%"),
}
POORER_FACE_LIMITS = {
    "poorer_wane_width": DefectLimit(("wane",), "width", _width, " mm"),
    "poorer_wane_length": FACE_LIMITS["wane"],
}
NARROW_BOARD_LIMITS = POORER_FACE_LIMITS | {
    "poorer_wane_length": DefectLimit(("wane",), "length", _both_edges, " mm along both edges")
}
