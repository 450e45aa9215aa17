"""What grading says about a board."""

from pydantic import BaseModel


class Reason(BaseModel, frozen=True):
    """One limit that one side breaks."""

    rule: str  # the criterion's id
    label: str
    grade: str  # the grade that the board missed
    side: str
    measured: float
    limit: float
    unit: str
    unconfirmed: bool
    defects: list[int]  # rows of `board.sides[side]`
    text: str


class Cutting(BaseModel, frozen=True):
    """A rectangle of clear wood on one face."""

    side: str
    x_mm: tuple[float, float]  # from and to, along the board
    y_mm: tuple[float, float]
    units: float  # of 1 in × 1 ft


class Verdict(BaseModel, frozen=True):
    grade: str | None  # None below the lowest grade, or when no side that the rules grade was scanned
    at_best: bool  # a side that the rules grade is absent or incomplete
    below_lowest: bool
    reasons: list[Reason]  # why it is not the next grade up, worst first
    not_checked: list[str]
    notes: list[str]
    # Only rules that grade by cuttings fill in the rest. The units are those of the face that has least to spare.
    cuttings: list[Cutting] = []
    units_needed: float | None = None
    units_found: float | None = None
    surface_measure: int | None = None
    cut_short: bool = False  # a search reached its step limit, so the board may be better
