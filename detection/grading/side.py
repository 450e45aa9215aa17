"""One scanned side, measured and held against the limits of a grade."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from detection.board import FACES, Board, SideName
from detection.grading.limits import to_tenth
from detection.grading.rules import Criterion, RuleSet
from detection.grading.spans import covered_mm, worst_metre


class Breach(NamedTuple):
    criterion: Criterion
    column: int
    side: SideName
    measured: float
    limit: float
    rows: list[int]

    @property
    def severity(self) -> float:
        return self.measured / self.limit if self.limit else math.inf


class Side:
    """Works on plain lists: with a few dozen defects, NumPy's cost per call outweighs its speed per row."""

    def __init__(self, board: Board, name: SideName, rules: RuleSet, criteria: list[Criterion]) -> None:
        self.name, self.rules, self.defects = name, rules, board.sides[name]
        self.length_mm = board.length_mm
        # Criteria that need an unknown thickness are never passed in, so the stand-in only has to clip nothing.
        self.width_mm = board.width_mm if name in FACES else board.thickness_mm or 1e9
        self._by_type: dict[str | None, list[int]] = {}
        for row, detected in enumerate(self.defects.classes.tolist()):
            self._by_type.setdefault(rules.classes.get(detected), []).append(row)
        self._criteria = [criterion for criterion in criteria if not self._by_type.keys().isdisjoint(criterion.types)]
        self._areas: dict[str, float] = {}

    def passes(self, column: int) -> bool:
        return not any(self._breach(criterion, column) for criterion in self._criteria)

    def breaches(self, column: int) -> list[Breach]:
        return [breach for criterion in self._criteria if (breach := self._breach(criterion, column))]

    def _breach(self, criterion: Criterion, column: int) -> Breach | None:
        cell, measure = criterion.limits[column], criterion.measure
        if "any" in cell.forms:
            return None
        limit = cell.allowance(100 if measure == "area" else self.length_mm if measure == "length" else self.width_mm)
        # "none" is broken by a defect of any size, even one that rounds to nothing.
        passing = -1 if "none" in cell.forms else limit
        rows = self._counted_rows(criterion, column)
        match measure:
            case "size" | "width" | "end_split":
                if measure == "end_split":
                    rows = [row for row in rows if self._reaches_an_end(row)]
                    sizes_mm = self._along_mm
                else:
                    sizes_mm = self._sizes_mm if measure == "size" else self._across_mm
                rows = sorted((row for row in rows if sizes_mm[row] > passing), key=lambda row: -sizes_mm[row])
                measured = sizes_mm[rows[0]] if rows else 0.0
            case "count":
                measured, rows = worst_metre(self._centres_mm, self._ones, rows)
            case "total":
                measured, rows = worst_metre(self._centres_mm, self._along_mm, rows)
            case "length":
                measured = covered_mm(self._spans_mm[row] for row in rows)
            case "area":
                measured = self._percent_of_area(criterion, rows)
        measured = to_tenth(measured)
        return Breach(criterion, column, self.name, measured, limit, rows) if rows and measured > passing else None

    def _counted_rows(self, criterion: Criterion, column: int) -> list[int]:
        counted, small = [], criterion.ignore
        for defect_type in criterion.types:
            rows = self._by_type.get(defect_type, [])
            if rows and small and defect_type in small.types:
                sizes_mm = self._sizes_mm
                if small.under_percent_of_limit:
                    least_mm = to_tenth(self._size_limit_mm(defect_type, column) * small.under_percent_of_limit / 100)
                    rows = [row for row in rows if sizes_mm[row] >= least_mm]
                elif small.up_to_mm:
                    rows = [row for row in rows if sizes_mm[row] > small.up_to_mm]
            counted += rows
        return counted

    def _size_limit_mm(self, defect_type: str, column: int) -> float:
        """Where any size is allowed, a knot may span the side."""
        limits_mm = (
            criterion.limits[column].allowance(self.width_mm)
            for criterion in self._criteria
            if criterion.measure == "size" and defect_type in criterion.types
        )
        return min([self.width_mm, *limits_mm])

    def _reaches_an_end(self, row: int) -> bool:
        start_mm, end_mm = self._spans_mm[row]
        return to_tenth(min(start_mm, self.length_mm - end_mm)) <= self.rules.end_zone_mm

    def _percent_of_area(self, criterion: Criterion, rows: list[int]) -> float:
        if criterion.id not in self._areas:
            shapes = np.asarray(shapely.polygons(self.defects.corners_mm[rows]))
            covered = shapely.union_all(shapes[shapely.area(shapes) > 0])
            on_wood = shapely.intersection(covered, shapely.box(0, 0, self.length_mm, self.width_mm))
            self._areas[criterion.id] = 100 * on_wood.area / (self.length_mm * self.width_mm)
        return self._areas[criterion.id]

    @cached_property
    def _ones(self) -> list[float]:
        return [1.0] * len(self.defects)

    @cached_property
    def _centres_mm(self) -> list[float]:
        return self.defects.centre_mm[:, 0].tolist()

    @cached_property
    def _spans_mm(self) -> list[list[float]]:
        """Where each defect starts and ends along the board, not counting what overhangs the wood."""
        spans_mm = self.defects.centre_mm[:, :1] + self.defects.extent_mm[:, :1] * (-0.5, 0.5)
        return np.clip(spans_mm, 0, self.length_mm).tolist()

    @cached_property
    def _along_mm(self) -> list[float]:
        return [to_tenth(end_mm - start_mm) for start_mm, end_mm in self._spans_mm]

    @cached_property
    def _across_mm(self) -> list[float]:
        return [to_tenth(mm) for mm in np.minimum(self.defects.extent_mm[:, 1], self.width_mm).tolist()]

    @cached_property
    def _sizes_mm(self) -> list[float]:
        if self.rules.knot_size == "across":
            return self._across_mm
        long_mm = self.defects.length_mm
        sizes_mm = long_mm if self.rules.knot_size == "long" else (long_mm + self.defects.width_mm) / 2
        return [to_tenth(mm) for mm in sizes_mm.tolist()]
