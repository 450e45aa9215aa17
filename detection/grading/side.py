"""One scanned side, or a piece of it, held against the limits of a grade."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from detection.board import SideName
from detection.grading.limits import to_tenth
from detection.grading.measures import Measures
from detection.grading.pieces import TOUCH_MM
from detection.grading.rules import Criterion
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
    def __init__(self, measures: Measures, piece_mm: tuple[float, float] | None = None) -> None:
        self.measures, self.name, self._is_piece = measures, measures.name, piece_mm is not None
        self.from_mm: float = piece_mm[0] if piece_mm else 0
        self.to_mm: float = piece_mm[1] if piece_mm else measures.length_mm
        self.length_mm = self.to_mm - self.from_mm

    def passes(self, column: int) -> bool:
        return next(self.breaches(column, measure_barred=False), None) is None

    def breaches(self, column: int, measure_barred: bool = True) -> Iterator[Breach]:
        """Without `measure_barred`, an area of which none is allowed is not measured, since that is slow."""
        for criterion in self.measures.criteria:
            cell, measure = criterion.limits[column], criterion.measure
            if "any" in cell.forms or not (rows := self._counted_rows(criterion, column)):
                continue
            whole = 100 if measure == "area" else self.length_mm if measure == "length" else self.measures.width_mm
            limit = cell.allowance(whole)
            # "none" is broken by a defect of any size, even one that rounds to nothing.
            passing = -1 if "none" in cell.forms else limit
            if passing < 0 and measure == "area" and not measure_barred:
                measured = 0.0
            else:
                measured, rows = self._measure(criterion, rows, passing)
            if rows and (measured := to_tenth(measured)) > passing:
                yield Breach(criterion, column, self.name, measured, limit, rows)

    def _measure(self, criterion: Criterion, rows: list[int], passing: float) -> tuple[float, list[int]]:
        """The measurement and the defects behind it. Where a bound shows that it passes, no defects."""
        measures = self.measures
        match criterion.measure:
            case "count":
                return (
                    worst_metre(measures.centres_mm, dict.fromkeys(rows, 1), rows) if len(rows) > passing else (0, [])
                )
            case "total":
                return worst_metre(measures.centres_mm, self._along_mm(rows), rows)
            case "length":
                return covered_mm(map(self._span_mm, rows)), rows
            case "area":
                one_percent_mm2 = self.length_mm * measures.width_mm / 100
                if sum(measures.areas_mm2[row] for row in rows) <= passing * one_percent_mm2:
                    return 0, []
                return measures.covered_mm2(rows, self.from_mm, self.to_mm) / one_percent_mm2, rows
        sizes_mm: list[float] | dict[int, float]
        if criterion.measure == "end_split":
            rows = [row for row in rows if self._reaches_an_end(row)]
            sizes_mm = self._along_mm(rows)
        elif criterion.measure == "size":
            sizes_mm = measures.sizes_mm
        else:
            sizes_mm = measures.across_mm if criterion.measure == "width" else measures.long_mm
        rows = sorted([row for row in rows if sizes_mm[row] > passing], key=sizes_mm.__getitem__, reverse=True)
        return sizes_mm[rows[0]] if rows else 0, rows

    def _counted_rows(self, criterion: Criterion, column: int) -> list[int]:
        measures, small = self.measures, criterion.ignore
        counted: list[int] = []
        for defect_type in criterion.types:
            if not (rows := measures.by_type.get(defect_type)):
                continue
            if small and defect_type in small.types:
                sizes_mm = measures.sizes_mm
                if small.under_percent_of_limit:
                    least_mm = to_tenth(
                        measures.size_limit_mm(defect_type, column) * small.under_percent_of_limit / 100
                    )
                    rows = [row for row in rows if sizes_mm[row] >= least_mm]
                elif up_to_mm := small.up_to_mm:
                    rows = [row for row in rows if sizes_mm[row] > up_to_mm]
            counted += rows
        if not self._is_piece:
            return counted
        starts_mm, ends_mm = measures.starts_mm, measures.ends_mm
        from_mm, to_mm = self.from_mm + TOUCH_MM, self.to_mm - TOUCH_MM
        return [row for row in counted if ends_mm[row] > from_mm and starts_mm[row] < to_mm]

    def _span_mm(self, row: int) -> tuple[float, float]:
        """Where a defect starts and ends along the board, not counting what overhangs the wood."""
        start_mm = min(max(self.measures.starts_mm[row], self.from_mm), self.to_mm)
        return start_mm, max(min(self.measures.ends_mm[row], self.to_mm), start_mm)

    def _along_mm(self, rows: list[int]) -> dict[int, float]:
        spans_mm = zip(rows, map(self._span_mm, rows), strict=True)
        return {row: to_tenth(end_mm - start_mm) for row, (start_mm, end_mm) in spans_mm}

    def _reaches_an_end(self, row: int) -> bool:
        gap_mm = min(self.measures.starts_mm[row] - self.from_mm, self.to_mm - self.measures.ends_mm[row])
        return to_tenth(gap_mm) <= self.measures.rules.end_zone_mm

    def mended_from_mm(self, breach: Breach) -> float:
        """A piece of this length that starts between here and the place returned has the same breach."""
        measure, rows, limit = breach.criterion.measure, breach.rows, breach.limit
        ends_mm = sorted(self.measures.ends_mm[row] for row in rows)
        if measure == "end_split":
            start_mm, end_mm = self._span_mm(rows[0])
            zone_mm = self.measures.rules.end_zone_mm
            at_near_end = to_tenth(start_mm - self.from_mm) <= zone_mm
            past_far_end_mm = self.measures.ends_mm[rows[0]] + zone_mm - self.length_mm
            return min(end_mm - limit, math.inf if at_near_end else past_far_end_mm)
        if measure == "count":
            return ends_mm[-1 - int(limit)]
        if measure in ("size", "width", "each_length") or "none" in breach.criterion.limits[breach.column].forms:
            return ends_mm[-1]
        # What remains shrinks as the piece's start passes over the defects, and no faster than this.
        mm_per_unit = {"length": 1, "total": 1 / len(rows), "area": self.length_mm / 100}[measure]
        if measure == "area":
            first_mm = max(self.from_mm, float(self.measures.defects.corners_mm[rows, :, 0].min()))
        else:
            first_mm = min(self._span_mm(row)[0] for row in rows)
        return min(ends_mm[-1], first_mm + (breach.measured - limit - 0.1) * mm_per_unit)
