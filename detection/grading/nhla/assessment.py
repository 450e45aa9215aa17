"""A board meets an NHLA grade when it is large enough, and each face keeps its limits and yields its cuttings."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from detection.board import FACES, Board, SideName
from detection.grading.assessment import Assessment
from detection.grading.limits import to_tenth
from detection.grading.nhla import cells, wording
from detection.grading.nhla.defect_limits import (
    FACE_LIMITS,
    NARROW_BOARD_LIMITS,
    POORER_FACE_LIMITS,
    DefectLimit,
    Measured,
)
from detection.grading.nhla.face import Face, Layout
from detection.grading.nhla.rules import ROWS, NhlaRules, column_named
from detection.grading.nhla.search import Found
from detection.grading.nhla.shapes import UNIT
from detection.grading.nhla.yields import ROUNDING_MM, Yield, is_wide, least_width_mm, surface_measure, width_mm, yields
from detection.grading.pieces import piece_of
from detection.grading.verdict import Reason, Verdict


class _Task(NamedTuple):
    """What one face has to do for the board to get a grade."""

    face: Face
    back: Face
    column: int  # of the board's grade
    own: int  # the column that this face must meet
    is_poorer: bool


class NhlaAssessment(Assessment):
    rules: NhlaRules
    unknown_class_effect = "was only kept out of the cuttings"

    def __init__(self, board: Board, rules: NhlaRules) -> None:
        self.board, self.rules, self.needed = board, rules, list(FACES)
        self._faces = [Face(board, name, rules) for name in FACES]
        self._measure = surface_measure(board)
        self._layouts: dict[tuple[SideName, bool], Layout] = {}
        self._measured: dict[tuple[SideName, DefectLimit], Measured] = {}
        self._pieces: dict[float, NhlaAssessment] = {}
        self._cut_short: set[int] = set()

    def _ways_to_meet(self, column: int) -> list[list[_Task]]:
        ways, alone = self._usual_ways(column), column_named(self.rules.table["one_face"][column], self.rules.grades)
        return ways if alone is None else ways + [[better._replace(own=alone)] for better, _ in ways]

    def _usual_ways(self, column: int) -> list[list[_Task]]:
        """Either face may be the better one, even one that was not scanned."""
        lower = self.rules.grades.index(self.rules.table["poorer_face"][column])
        return [
            [_Task(better, poorer, column, column, False), _Task(poorer, better, column, lower, True)]
            for better, poorer in (self._faces, self._faces[::-1])
        ]

    def _is_done(self, way: list[_Task]) -> bool:
        return not any(next(self._breaches(task), None) for task in way) and all(map(self._cuttings, way))

    def meets(self, column: int) -> bool:
        if not self.scanned:
            return True
        return not self._too_small(column) and any(map(self._is_done, self._ways_to_meet(column)))

    def reasons(self, column: int) -> list[Reason]:
        if too_small := self._too_small(column):
            return too_small
        ways = [
            [reason for task in way for reason in (*self._breaches(task), *self._shortfall(task))]
            for way in self._usual_ways(column)
        ]
        ways = [sorted(reasons, key=wording.severity, reverse=True) for reasons in ways]
        return min(ways, key=lambda reasons: [wording.severity(reason) for reason in reasons])

    def _too_small(self, column: int) -> list[Reason]:
        least_mm = {row: cells.length_mm(self.rules.table[row][column]) for row in ("min_width", "min_length")}
        sizes_mm = {
            "min_width": (width_mm(self.board), least_width_mm(least_mm["min_width"], self.rules)),
            "min_length": (self.board.length_mm, least_mm["min_length"]),
        }
        return [
            wording.too_small(self.rules, row, column, self.scanned[0], size_mm, needed_mm)
            for row, (size_mm, needed_mm) in sizes_mm.items()
            if size_mm + ROUNDING_MM < needed_mm
        ]

    def _breaches(self, task: _Task) -> Iterator[Reason]:
        board, face = self.board, task.face
        limits = [(row, limit, task.own) for row, limit in FACE_LIMITS.items()]
        if not is_wide(board, self.rules):
            limits += [(row, limit, task.column) for row, limit in NARROW_BOARD_LIMITS.items()]
        elif task.is_poorer:
            limits += [(row, limit, task.column) for row, limit in POORER_FACE_LIMITS.items()]
        wholes = {"length": board.length_mm, "width": width_mm(board), "foot": cells.FOOT_MM, "percent": 100}
        for row, limit, column in limits:
            allowed = cells.amount(self.rules.table[row][column]).allowance(self._measure, wholes[limit.whole])
            if allowed == math.inf or not (rows := face.rows(*limit.types) if limit.types else face.blocking):
                continue
            if (face.name, limit) not in self._measured:
                self._measured[face.name, limit] = limit.measure(face, rows)
            measured, rows = self._measured[face.name, limit]
            if (measured := to_tenth(measured)) > (allowed := to_tenth(allowed)):
                yield wording.breach(self.rules, row, column, task.column, face.name, limit, (measured, rows), allowed)

    def _layout(self, task: _Task, sound_back: bool = True) -> Layout:
        sound_back = sound_back and cells.yes(self.rules.table["sound_backs"][task.column])
        if (key := (task.face.name, sound_back)) not in self._layouts:
            self._layouts[key] = Layout(task.face, task.back if sound_back else None)
        return self._layouts[key]

    def _cuttings(self, task: _Task, sound_back: bool = True) -> tuple[Yield, Found] | None:
        for way in yields(self.board, self.rules, task.own):
            found = self._layout(task, sound_back).search(way)
            if found.total >= way.goal:
                return way, found
            if found.cut_short:
                self._cut_short.add(task.column)
        return None

    def _nearest_miss(self, task: _Task) -> tuple[Yield, Found]:
        misses = [(way, self._layout(task).search(way, True)) for way in yields(self.board, self.rules, task.own)]
        return max(misses, key=lambda miss: (miss[1].total < miss[0].goal, miss[1].total / miss[0].goal))

    def _shortfall(self, task: _Task) -> list[Reason]:
        if self._cuttings(task):
            return []
        way, found = self._nearest_miss(task)
        back_rows = task.back.never_on_a_back() or task.back.rows("hole")
        blames_back = bool(back_rows and self._cuttings(task, sound_back=False))
        blamed = (task.back.name, back_rows) if blames_back else (task.face.name, task.face.blocking)
        return [wording.shortfall(self.rules, task.own, task.column, task.face.name, blamed, way, found)]

    def verdict(self) -> Verdict:
        if not self.scanned:
            return super().verdict()
        best = self.best_column()
        cut_short = any(column < best for column in self._cut_short)
        verdict, ways = super().verdict(), self._ways_to_meet(min(best, len(self.rules.grades) - 1))
        tasks = next(filter(self._is_done, ways), ways[0])
        tasks = [task for task in tasks if task.face.name in self.scanned] or tasks
        faces = {task.face.name: self._cuttings(task) or self._nearest_miss(task) for task in tasks}
        shown = [side for side in self.scanned if side in faces]
        way, found = min(faces.values(), key=lambda each: (each[1].total / each[0].goal, each[0].goal))
        more = {
            "cuttings": [wording.cutting(side, box) for side in shown for box in faces[side][1].cuttings],
            "units_needed": wording.units(way.units),
            "units_found": wording.units(found.total / UNIT),
            "surface_measure": self._measure,
            "cut_short": cut_short,
            "notes": verdict.notes + [wording.CUT_SHORT] * cut_short,
        }
        return verdict.model_copy(update=more)

    def not_checked(self) -> list[str]:
        """A defect of unknown type could be any type. One that the board lists was plainly looked for."""
        found = {counts_as for face in self._faces for counts_as in face.types}
        seen = found | {self.rules.classes.get(name) for name in self.board.checked_classes}
        if "untyped" in found or not self.scanned:
            seen = set()
        limited = {
            row: limit.types
            for row, limit in (FACE_LIMITS | POORER_FACE_LIMITS).items()
            if limit.types and any(cells.amount(cell).fixed_mm < math.inf for cell in self.rules.table[row])
        }
        rows = [row for row, types in limited.items() if seen.isdisjoint(types)]
        if any(map(cells.yes, self.rules.table["sound_backs"])) and (not seen or len(self.scanned) < len(FACES)):
            rows.append("sound_backs")
        return [ROWS[row].label for row in rows]

    def limits_on_each_defect(self) -> set[str]:
        return {"knot", "split_drift"}

    def piece_starts_mm(self, length_mm: float, column: int) -> Iterator[float | None]:
        """Each place costs a whole search, so only the piece at the very end is tried."""
        if length_mm not in self._pieces:
            self._pieces[length_mm] = NhlaAssessment(piece_of(self.board, 0, length_mm), self.rules)
        yield 0.0 if self._pieces[length_mm].meets(column) else None
