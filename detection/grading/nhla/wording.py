"""NHLA reasons and cuttings, in the mill's words."""

import math

from detection.grading.limits import to_tenth
from detection.grading.nhla.defect_limits import DefectLimit, Measured
from detection.grading.nhla.rules import ROWS, NhlaRules
from detection.grading.nhla.search import Found
from detection.grading.nhla.shapes import TICKS_PER_MM, UNIT, Box, area
from detection.grading.nhla.yields import Yield
from detection.grading.verdict import Cutting, Reason

CUT_SHORT = "The search for cuttings reached its step limit, so the board may be better."


def units(exact: float) -> float:
    """Rounded down, so that a near miss never reads as enough."""
    return math.floor(exact * 100 + 1e-6) / 100


def cutting(side: str, box: Box) -> Cutting:
    x0, y0, x1, y1 = (each / TICKS_PER_MM for each in box)
    return Cutting(side=side, x_mm=(x0, x1), y_mm=(y0, y1), units=units(area(box) / UNIT))


def severity(reason: Reason) -> float:
    """Some limits are the most allowed and some the least."""
    low, high = sorted((reason.measured, reason.limit))
    return high / low if low else math.inf


def too_small(rules: NhlaRules, row: str, column: int, side: str, size_mm: float, needed_mm: float) -> Reason:
    size_mm, needed_mm, label = to_tenth(size_mm), to_tenth(needed_mm), ROWS[row].label
    return Reason(
        rule=row,
        label=label,
        grade=rules.grades[column],
        side=side,
        measured=size_mm,
        limit=needed_mm,
        unit="mm",
        unconfirmed=rules.table[row][column].endswith("?"),
        defects=[],
        text=f"{label}, {size_mm:g} mm, at least {needed_mm:g} mm needed",
    )


def breach(
    rules: NhlaRules, row: str, own: int, column: int, side: str, limit: DefectLimit, found: Measured, allowed: float
) -> Reason:
    (measured, defects), label = found, ROWS[row].label
    unit, suffix = ("%", "%") if limit.whole == "percent" else ("mm", " mm")
    return Reason(
        rule=row,
        label=label,
        grade=rules.grades[column],
        side=side,
        measured=measured,
        limit=allowed,
        unit=unit,
        unconfirmed=rules.table[row][own].endswith("?"),
        defects=defects,
        text=f"{label}, {measured:g}{limit.words}, " + (f"limit {allowed:g}{suffix}" if allowed else "none allowed"),
    )


def shortfall(
    rules: NhlaRules, own: int, column: int, face: str, blamed: tuple[str, list[int]], way: Yield, found: Found
) -> Reason:
    """`blamed` is the face's own defects, or those on its back if the face would do without them."""
    side, defects = blamed
    rule, label = ("cuttings", "clear cuttings") if side == face else ("sound_backs", "cuttings with sound backs")
    measured, needed = units(found.total / UNIT), units(way.units)
    count = "1 cutting" if way.most_cuttings == 1 else f"up to {way.most_cuttings} cuttings"
    if rules.table["cuttings"][own].lower().startswith("any"):
        count = "any number"
    return Reason(
        rule=rule,
        label=label,
        grade=rules.grades[column],
        side=side,
        measured=measured,
        limit=needed,
        unit="units",
        unconfirmed=any(rules.table[row][own].endswith("?") for row in ("units", "cuttings", "smallest_cutting")),
        defects=defects,
        text=f"{label}, {measured:g} units in {count} on the {face} face, {needed:g} needed",
    )
