"""How sure a grade is: the single small changes to one defect that would make it another."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from detection.board import Board, SideName
from detection.classes import describe
from detection.geometry import Defects, box_corners
from detection.grading.engine import Rules, assess
from detection.grading.verdict import Reason, Verdict

MARGIN_MM, MARGIN_SHARE = 1.0, 0.03  # a small change in a size is the greater of these
DOUBTFUL_BELOW = 0.5  # confidence
MAX_TRIES = 12  # gradings for each kind of change, so that the time is bounded

_Rows = NDArray[np.intp]
_Place = tuple[SideName, int]


class Doubt(BaseModel, frozen=True):
    text: str
    side: str
    defects: list[int]  # rows of `board.sides[side]`
    grade: str | None  # what the board would become; None below the lowest grade


class _Change(NamedTuple):
    words: str
    helps: bool
    applies: Callable[[Defects], NDArray[np.bool_]]
    made: Callable[[Defects, _Rows], Defects]


def _resized(defects: Defects, rows: _Rows, sign: int) -> Defects:
    boxes = defects.boxes_mm[rows]
    sizes_mm = boxes[:, 2:4]
    boxes[:, 2:4] = np.maximum(sizes_mm + sign * np.maximum(MARGIN_MM, MARGIN_SHARE * sizes_mm), 0)
    corners_mm = defects.corners_mm.copy()
    corners_mm[rows] = box_corners(boxes)
    return defects.moved(corners_mm)


def _dropped(defects: Defects, rows: _Rows) -> Defects:
    return defects[np.delete(np.arange(len(defects)), rows)]


def _recalled(was: str, name: str, helps: bool) -> _Change:
    def made(defects: Defects, rows: _Rows) -> Defects:
        chosen = np.zeros(len(defects), bool)
        chosen[rows] = True
        return replace(defects, classes=np.where(chosen, name, defects.classes))

    words = f"is a doubtful call; as a {describe(name).label}"
    return _Change(words, helps, lambda defects: _doubtful(defects) & (defects.classes == was), made)


def _doubtful(defects: Defects) -> NDArray[np.bool_]:
    return defects.confidence < DOUBTFUL_BELOW


def _all(defects: Defects) -> NDArray[np.bool_]:
    return np.ones(len(defects), bool)


_CHANGES = (
    _Change("is a doubtful detection; without it", True, _doubtful, _dropped),
    _recalled("dead_knot", "live_knot", helps=True),
    _recalled("live_knot", "dead_knot", helps=False),
    _Change("is near a limit; if slightly smaller", True, _all, lambda defects, rows: _resized(defects, rows, -1)),
    _Change("is near a limit; if slightly larger", False, _all, lambda defects, rows: _resized(defects, rows, 1)),
)


def doubts(board: Board, rules: Rules, verdict: Verdict) -> list[Doubt]:
    if verdict.grade is None and not verdict.below_lowest:
        return []
    found: dict[tuple[_Place, str | None], Doubt] = {}
    for change in _CHANGES:
        for (side, row), grade in _deciding(board, rules, verdict, change):
            text = f"{_named(board.sides[side], row)} {change.words}, {f'grade {grade}' if grade else 'no grade'}"
            found.setdefault(((side, row), grade), Doubt(text=text, side=side, defects=[row], grade=grade))
    return list(found.values())


def _deciding(board: Board, rules: Rules, verdict: Verdict, change: _Change) -> Iterator[tuple[_Place, str | None]]:
    """The defects for which the change alone alters the grade, each with the grade that results.

    If the grade stands with the change made to a whole group, it stands with any one of them. So groups are halved.
    """
    column = [*rules.grades, None].index(verdict.grade)
    suspects = {
        (side, row) for side, each in board.sides.items() for row in np.flatnonzero(change.applies(each)).tolist()
    }
    if change.helps:
        # To lift the grade, one defect has to be behind every reason.
        suspects = suspects.intersection(*map(_defects_of, verdict.reasons)) if verdict.reasons else set()
    groups = [sorted(suspects)] if change.helps or not verdict.below_lowest else []
    for _ in range(MAX_TRIES):
        if not groups or not (group := groups.pop()):
            return
        rows = {side: np.array([row for name, row in group if name == side]) for side in dict(group)}
        sides = {side: change.made(board.sides[side], rows[side]) for side in rows}
        changed = assess(replace(board, sides=board.sides | sides), rules)
        if not (changed.meets(column - 1) if change.helps else not changed.meets(column)):
            continue
        if len(group) == 1:
            if (grade := changed.grade_of(changed.best_column())) != verdict.grade:
                yield group[0], grade
            continue
        if not change.helps and len(group) == len(suspects):
            group = sorted(suspects & set().union(*map(_defects_of, changed.reasons(column))))
        groups += filter(None, [group[len(group) // 2 :], group[: len(group) // 2]])


def _defects_of(reason: Reason) -> set[_Place]:
    return {(cast(SideName, reason.side), row) for row in reason.defects}


def _named(defects: Defects, row: int) -> str:
    size = f"{defects.length_mm[row]:.0f} × {defects.width_mm[row]:.0f} mm"
    return f"the {describe(str(defects.classes[row])).label} of {size} at {defects.centre_mm[row, 0]:.0f} mm"
