"""How sure a grade is: the single small changes to one defect that would make it another."""

from collections.abc import Callable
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
MAX_TRIED = 6  # defects for each kind of change, so that the time is bounded

_Rows = NDArray[np.intp]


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
    column = [*rules.grades, None].index(verdict.grade)
    found: dict[tuple[SideName, int, str | None], Doubt] = {}
    for change in _CHANGES:
        for side, row in _suspects(board, rules, verdict, column, change)[:MAX_TRIED]:
            defects = board.sides[side]
            changed = assess(replace(board, sides=board.sides | {side: change.made(defects, np.array([row]))}), rules)
            if changed.meets(column - 1) if change.helps else not changed.meets(column):
                grade = changed.grade_of(changed.best_column())
                outcome = f"grade {grade}" if grade else "no grade"
                text = f"{_named(defects, row)} {change.words}, {outcome}"
                found.setdefault((side, row, grade), Doubt(text=text, side=side, defects=[row], grade=grade))
    return [doubt for doubt in found.values() if doubt.grade != verdict.grade]


def _suspects(board: Board, rules: Rules, verdict: Verdict, column: int, change: _Change) -> list[tuple[SideName, int]]:
    """The defects for which the change might matter, least confident first."""
    rows = {side: np.flatnonzero(change.applies(defects)) for side, defects in board.sides.items()}
    if not any(map(len, rows.values())):
        return []
    if change.helps:
        # To lift the grade, one defect has to be behind every reason.
        named = set.intersection(*map(_defects_of, verdict.reasons)) if verdict.reasons else set()
    elif verdict.below_lowest:
        return []
    else:
        # If the grade stands with the change made to all defects at once, it stands with any one.
        worst = replace(board, sides={side: change.made(defects, rows[side]) for side, defects in board.sides.items()})
        named = set().union(*map(_defects_of, assess(worst, rules).reasons(column)))
    suspects = [(side, row) for side, row in sorted(named) if row in rows[side]]
    return sorted(suspects, key=lambda suspect: board.sides[suspect[0]].confidence[suspect[1]])


def _defects_of(reason: Reason) -> set[tuple[SideName, int]]:
    return {(cast(SideName, reason.side), row) for row in reason.defects}


def _named(defects: Defects, row: int) -> str:
    size = f"{defects.length_mm[row]:.0f} × {defects.width_mm[row]:.0f} mm"
    return f"the {describe(str(defects.classes[row])).label} of {size} at {defects.centre_mm[row, 0]:.0f} mm"
