"""A verdict's reasons and notes, in the mill's words."""

from detection.board import FACES, Board, SideName
from detection.classes import describe
from detection.grading.rules import BaseRules, Measure
from detection.grading.side import Breach
from detection.grading.verdict import Reason

# The unit, how it is written after a number, and what follows the measurement.
_WORDS: dict[Measure, tuple[str, str, str]] = {
    "size": ("mm", " mm", ""),
    "width": ("mm", " mm", " wide"),
    "each_length": ("mm", " mm", " long"),
    "end_split": ("mm", " mm", ""),
    "count": ("per metre", "", " in the worst metre"),
    "total": ("mm", " mm", " in the worst metre"),
    "length": ("mm", " mm", " of the length"),
    "area": ("%", "%", " of the surface"),
}


def reason(breach: Breach, missed_grade: str) -> Reason:
    criterion = breach.criterion
    unit, suffix, scope = _WORDS[criterion.measure]
    allowed = f"limit {breach.limit:g}{suffix}" if breach.limit else "none allowed"
    return Reason(
        rule=criterion.id,
        label=criterion.label,
        grade=missed_grade,
        side=breach.side,
        measured=breach.measured,
        limit=breach.limit,
        unit=unit,
        unconfirmed=criterion.limits[breach.column].unconfirmed,
        defects=breach.rows,
        text=f"{criterion.label}, {breach.measured:g}{suffix}{scope}, {allowed}",
    )


def side_notes(board: Board, needed: list[SideName]) -> list[str]:
    """Why a grade is only "at best", or why there is none."""
    absent = [side for side in needed if side not in board.sides]
    if absent == needed:
        return [f"There is no grade: these rules grade the {_listed(needed)}, and none of them was scanned."]
    incomplete = [side for side in needed if side in board.sides and side in board.incomplete_sides]
    return [
        f"The {_listed(sides)} {'was' if len(sides) == 1 else 'were'} {fault}, so the board may be worse."
        for sides, fault in ((absent, "not scanned"), (incomplete, "only partly scanned"))
        if sides
    ]


def unknown_class_notes(board: Board, scanned: list[SideName], rules: BaseRules, effect: str) -> list[str]:
    found = {name for side in scanned for name in board.sides[side].classes.tolist()}
    return [
        f'These rules do not know the class "{describe(name).label}", so it {effect}.'
        for name in sorted(found - rules.classes.keys())
    ]


def _listed(sides: list[SideName]) -> str:
    *others, last = (f"{side} {'face' if side in FACES else 'edge'}" for side in sides)
    return f"{', '.join(others)} and {last}" if others else last
