"""One face: its defects by type, and the cuttings that it yields."""

from itertools import product

import numpy as np

from detection.board import Board, SideName
from detection.geometry import Defects
from detection.grading.limits import to_tenths
from detection.grading.nhla.cells import INCH_MM
from detection.grading.nhla.clearings import clearings
from detection.grading.nhla.rules import UNSOUND, NhlaRules
from detection.grading.nhla.search import Found, Search
from detection.grading.nhla.shapes import UNIT, Box, Boxes, area, bounds, covering_boxes, mirrored, overlap, ticks
from detection.grading.nhla.yields import Yield

MAX_STEPS = 15_000  # for one search
_NEAR_MISS_STEPS = 1000  # for one that only says how near a face came
_MOST_CLEARINGS = 300
_MOST_RETRIES = 8
_QUARTER_INCH_MM, _HALF_INCH_MM = round(INCH_MM / 4 + 0.01, 1), INCH_MM / 2  # as sizes are rounded


class Face:
    """A face that was not scanned is taken to be clear."""

    def __init__(self, board: Board, name: SideName, rules: NhlaRules) -> None:
        self.name, self.board = name, board
        self.defects = board.sides.get(name) or Defects.of()
        # A class that the rules do not know is still not clear wood.
        self.types = [rules.classes.get(detected, "untyped") for detected in self.defects.classes.tolist()]
        self.blocking = [row for row, counts_as in enumerate(self.types) if counts_as != "ignored"]
        self.diameters_mm: list[float] = to_tenths((self.defects.length_mm + self.defects.width_mm) / 2).tolist()

    def rows(self, *types: str) -> list[int]:
        return [row for row, counts_as in enumerate(self.types) if counts_as in types]

    def never_on_a_back(self) -> list[int]:
        """A defect of unknown type cannot be shown to be sound."""
        return self.rows(*UNSOUND, "untyped") + [
            row for row in self.rows("hole") if self.diameters_mm[row] > _HALF_INCH_MM
        ]

    def small_holes(self) -> Boxes:
        """The holes that a back may have a few of, each with its weight: 1 for 1/4 in and 2 for up to 1/2 in."""
        rows = [row for row in self.rows("hole") if _QUARTER_INCH_MM <= self.diameters_mm[row] <= _HALF_INCH_MM]
        weights = [1 if self.diameters_mm[row] == _QUARTER_INCH_MM else 2 for row in rows]
        return np.c_[bounds(self.defects.corners_mm[rows]), np.array(weights, np.int64)]


class Layout:
    """Where cuttings can lie on a face. With a `back`, they must be sound on it."""

    def __init__(self, face: Face, back: Face | None) -> None:
        self._size = length, width = ticks(face.board.length_mm), ticks(face.board.width_mm)
        corners_mm = face.defects.corners_mm[face.blocking]
        if back:
            corners_mm = np.r_[corners_mm, back.defects.corners_mm[back.never_on_a_back()]]
        boxes = covering_boxes(corners_mm, width)
        boxes = np.c_[boxes, np.zeros(len(boxes), np.int64)]
        boxes = np.r_[boxes, back.small_holes()] if back else boxes
        boxes = boxes[(boxes[:, 0] < length) & (boxes[:, 1] < width) & (boxes[:, 2:4] > 0).all(1)]
        # The search sees one fixed way up of the four, so a board's grade cannot depend on how it lay.
        turned = {flips: mirrored(boxes, length, width, flips) for flips in product((False, True), (False, True))}
        turned = {flips: each[np.lexsort(each.T)] for flips, each in turned.items()}
        self._flips = min(turned, key=lambda flips: turned[flips].tobytes())
        boxes = turned[self._flips]
        self._obstacles = boxes[boxes[:, 4] == 0, :4]
        self._holes: list[tuple[Box, int]] = [(tuple(row[:4]), row[4]) for row in boxes[boxes[:, 4] > 0].tolist()]
        self._clearings: dict[tuple[int, int, tuple[Box, ...]], tuple[list[Box], bool]] = {}
        self._found: dict[tuple[Yield, bool], Found] = {}

    def search(self, way: Yield, near_miss: bool = False) -> Found:
        if (way, near_miss) not in self._found:
            found = self._search(way, near_miss)
            boxes = mirrored(np.array(found.cuttings, np.int64).reshape(-1, 4), *self._size, self._flips)
            self._found[way, near_miss] = found._replace(cuttings=sorted(map(tuple, boxes.tolist())))
        return self._found[way, near_miss]

    def _search(self, way: Yield, near_miss: bool) -> Found:
        """Small holes are ignored at first. Those that prove too many for their cutting become obstacles."""
        avoided: tuple[Box, ...] = ()
        steps = _NEAR_MISS_STEPS if near_miss else MAX_STEPS
        for retry in range(_MOST_RETRIES + 1):
            boxes, cut_short = self._clearings_for(way, avoided)
            found = Search(way.sizes, way.goal, steps // (1 + retry), near_miss).run(boxes, way.most_cuttings)
            if not (excess := [hole for cutting in found.cuttings for hole in self._excess_holes(cutting)]):
                break
            if found.total < way.goal and not near_miss:
                found = Found([], 0, found.cut_short)
                break
            avoided = (*avoided, *excess) if retry < _MOST_RETRIES - 1 else tuple(hole for hole, _ in self._holes)
        missed = found.total < way.goal
        return found._replace(cut_short=missed and (found.cut_short or cut_short or retry == _MOST_RETRIES))

    def _clearings_for(self, way: Yield, avoided: tuple[Box, ...]) -> tuple[list[Box], bool]:
        least_length, least_width = map(min, zip(*way.sizes, strict=True))
        if (key := (least_length, least_width, avoided)) not in self._clearings:
            obstacles = np.r_[self._obstacles, np.array(avoided, np.int64).reshape(-1, 4)]
            boxes, cut_short = clearings(obstacles, *self._size, least_length, least_width)
            largest = sorted(boxes, key=area, reverse=True)[:_MOST_CLEARINGS]
            self._clearings[key] = largest, cut_short or len(largest) < len(boxes)
        return self._clearings[key]

    def _excess_holes(self, cutting: Box) -> list[Box]:
        """A back may have one 1/4 in hole below 12 units, and two of them or one of 1/2 in for each 12 units."""
        allowed = max(1, 2 * (area(cutting) // (12 * UNIT)))
        inside = [(hole, weight) for hole, weight in self._holes if overlap(hole, cutting)]
        # Those nearest an edge cost the least to avoid, so those in the middle use up the allowance.
        inside.sort(key=lambda each: -_least_loss(each[0], cutting))
        excess = []
        for hole, weight in inside:
            if weight <= allowed:
                allowed -= weight
            else:
                excess.append(hole)
        return excess


def _least_loss(hole: Box, cutting: Box) -> int:
    x0, y0, x1, y1 = cutting
    return min(min(hole[2] - x0, x1 - hole[0]) * (y1 - y0), min(hole[3] - y0, y1 - hole[1]) * (x1 - x0))
