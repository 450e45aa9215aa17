"""Under a limit table, a board meets a grade when its sides keep to every limit in that column."""

import math
from collections.abc import Iterator

from detection.board import EDGES, FACES, Board, SideName
from detection.grading import wording
from detection.grading.assessment import Assessment
from detection.grading.measures import Measures
from detection.grading.pieces import CUT_STEP_MM
from detection.grading.rules import Criterion, RuleSet
from detection.grading.side import Side
from detection.grading.verdict import Reason


class LimitAssessment(Assessment):
    rules: RuleSet

    def __init__(self, board: Board, rules: RuleSet) -> None:
        self.board, self.rules, self.needed = board, rules, []
        thickness_mm = board.thickness_mm
        self._relevant: list[Criterion] = []
        self._measurable: list[Criterion] = []
        self._sides: list[Side] = []
        self._lacks_thickness = False
        for group, names in (("faces", self._graded_faces()), ("edges", EDGES)):
            if not (rows := [row for row in rules.criteria if row.sides == group]):
                continue
            self.needed += names
            wanted = rows if thickness_mm is None else [row for row in rows if row.applies_to(thickness_mm)]
            self._relevant += wanted
            if scanned := [name for name in names if name in board.sides]:
                usable = [row for row in wanted if not row.needs_thickness] if thickness_mm is None else wanted
                self._lacks_thickness |= len(usable) < len(wanted)
                self._measurable += usable
                self._sides += [Side(Measures(board, name, rules, usable)) for name in scanned]

    def _graded_faces(self) -> tuple[SideName, ...]:
        if self.rules.combine_sides not in ("visible_face", "better_face"):
            return FACES
        # Only one face will show. A line that scans one face is taken to scan that one.
        scanned = tuple(name for name in FACES if name in self.board.sides) or FACES
        return scanned[:1] if self.rules.combine_sides == "visible_face" else scanned

    def _ways_to_meet(self, sides: list[Side], column: int) -> list[list[tuple[Side, int]]]:
        """Each way in which a board can earn a grade, as the column of limits that its sides must then meet."""
        if self.rules.combine_sides == "back_one_grade_lower":
            # A scan does not say which face is the back, so it may be either, even one that was not scanned.
            lower = min(column + 1, len(self.rules.grades) - 1)
            return [[(side, lower if side.name == back else column) for side in sides] for back in FACES]
        if self.rules.combine_sides == "better_face" and set(FACES) <= self.board.sides.keys():
            return [[(side, column) for side in sides if side.name != back] for back in FACES]
        return [[(side, column) for side in sides]]

    def meets(self, column: int) -> bool:
        return any(all(side.passes(own) for side, own in way) for way in self._ways_to_meet(self._sides, column))

    def reasons(self, column: int) -> list[Reason]:
        ways = [
            sorted((breach for side, own in way for breach in side.breaches(own)), key=lambda breach: -breach.severity)
            for way in self._ways_to_meet(self._sides, column)
        ]
        nearest = min(ways, key=lambda breaches: [breach.severity for breach in breaches])
        return [wording.reason(breach, self.rules.grades[column]) for breach in nearest]

    def not_checked(self) -> list[str]:
        seen_types = {self.rules.classes.get(name) for name in self.board.checked_classes}
        checked = {row.id for row in self._measurable if not seen_types.isdisjoint(row.types)}
        unchecked = {row.id for row in self._relevant} - checked
        return list(dict.fromkeys(row.label for row in self.rules.criteria if row.id in unchecked))

    def limits_on_each_defect(self) -> set[str]:
        return {row.id for row in self._measurable if row.measure in ("size", "width", "each_length", "end_split")}

    def notes(self) -> list[str]:
        unknown = "The thickness is not known, so the limits that depend on it were not checked."
        return super().notes() + ([unknown] if self._lacks_thickness else [])

    def piece_starts_mm(self, length_mm: float, column: int) -> Iterator[float | None]:
        """Each miss says how far the piece has to move, so few of the places are tried and none is overlooked."""
        start_mm = 0.0
        while start_mm + length_mm <= self.board.length_mm:
            sides = [Side(side.measures, (start_mm, start_mm + length_mm)) for side in self._sides]
            moves_mm = [_mended_from_mm(way) for way in self._ways_to_meet(sides, column)]
            if None in moves_mm:
                yield start_mm
                return
            yield None
            least_mm = min(move_mm for move_mm in moves_mm if move_mm is not None)
            # Measurements are rounded, so a piece may pass a little before its exact place.
            start_mm = max(start_mm + CUT_STEP_MM, math.ceil((least_mm - 0.2) / CUT_STEP_MM) * CUT_STEP_MM)


def _mended_from_mm(way: list[tuple[Side, int]]) -> float | None:
    for side, column in way:
        if breach := next(side.breaches(column, measure_barred=False), None):
            return side.mended_from_mm(breach)
    return None
