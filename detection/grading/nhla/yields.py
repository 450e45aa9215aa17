"""The ways in which a face can earn a grade: so many units, in so many cuttings, of at least such a size."""

import math
from typing import NamedTuple

from detection.board import Board
from detection.grading.nhla import cells
from detection.grading.nhla.cells import FOOT_MM, INCH_MM
from detection.grading.nhla.rules import NhlaRules
from detection.grading.nhla.search import Sizes
from detection.grading.nhla.shapes import UNIT, ticks

ROUNDING_MM = 0.5  # 8 ft is 2438.4 mm, and is written as 2438
_SCANT_MM = {"green": 0, "kiln_dried": INCH_MM / 4, "kiln_dried_scant": INCH_MM / 2}
_WIDE_FROM_MM = 6 * INCH_MM


class Yield(NamedTuple):
    units: float
    most_cuttings: int
    sizes: Sizes

    @property
    def goal(self) -> int:
        return max(1, math.ceil(self.units * UNIT - 1e-3))


def width_mm(board: Board) -> float:
    return board.measured_width_mm or board.width_mm


def least_width_mm(nominal_mm: float, rules: NhlaRules) -> float:
    return nominal_mm - _SCANT_MM[rules.drying]


def is_wide(board: Board, rules: NhlaRules) -> bool:
    return width_mm(board) + ROUNDING_MM >= least_width_mm(_WIDE_FROM_MM, rules)


def surface_measure(board: Board) -> int:
    """Inches of width × whole feet ÷ 12, to the nearest whole number. An exact half goes down."""
    feet = (board.length_mm + ROUNDING_MM) // FOOT_MM
    return max(1, math.ceil(width_mm(board) / INCH_MM * feet / 12 - 0.5 - 1e-9))


def yields(board: Board, rules: NhlaRules, column: int) -> list[Yield]:
    """The usual way first."""
    cell, measure = {row: each[column] for row, each in rules.table.items()}, surface_measure(board)
    full_mm = min(width_mm(board), board.width_mm)
    # A board that is allowed to be scant is allowed a full-width cutting that is just as scant.
    sizes = tuple(
        (ticks(length), ticks(min(width, full_mm) if least_width_mm(width, rules) <= full_mm + ROUNDING_MM else width))
        for length, width in cells.sizes_mm(cell["smallest_cutting"])
    )
    count = cells.cuttings_allowed(cell["cuttings"], measure)
    units = cells.special_units(cell["small_board_units"], measure) or cells.units_per_sm(cell["units"])
    # Surface measure is rounded, so even a whole face can fall short of the units. No face is better than clear.
    whole = max(1, ticks(board.length_mm)), max(1, ticks(full_mm))
    clear = Yield(whole[0] * whole[1] / UNIT, 1, (whole,))
    ways = [Yield(units * measure, count, sizes) if units * measure < clear.units else clear]
    if extra := cells.special_units(cell["extra_cutting"], measure):
        ways.append(Yield(extra * measure, count + 1, sizes))
    if (full := cells.special_units(cell["full_width"], measure)) and is_wide(board, rules):
        ways.append(Yield(full * measure, 2, ((1, whole[1]),)))
    return [way for way in ways if way.units < math.inf]
