"""What the API takes and gives."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints, field_validator

from detection.board import SideName
from detection.grading import Cutting, Doubt, Reason, Trim
from webapp.boards.models import NAME_LENGTH, Board
from webapp.intake.address import plausible_time
from webapp.intake.counters import MAX_FRAME
from webapp.intake.lots import LENGTHS_MM, THICKNESSES_MM, WIDTHS_MM

_Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NAME_LENGTH, pattern=r"^[^\x00-\x1f]*$")]


class ScanQuery(BaseModel):
    board: _Name | None = Field(None, description="Shared by the cameras of a line. Default: made from the image.")
    side: SideName | None = Field(None, description="Default: the one side that the camera declares, or else top.")
    frame: int | None = Field(None, ge=0, le=MAX_FRAME, description="Counts from 0. Without it, the whole side.")
    last: bool = Field(False, description="Marks the side's final frame.")
    lot: _Name | None = None
    scanned_at: datetime | None = Field(None, description="ISO 8601; without an offset, the mill's time.")

    @field_validator("side", mode="before")
    @classmethod
    def _any_letter_case(cls, side: str | None) -> str | None:
        return side and side.lower()

    @field_validator("scanned_at", mode="before")
    @classmethod
    def _unescaped_plus(cls, text: str | None) -> str | None:
        """The + of an offset reaches us as a space when the camera does not escape it."""
        return re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", text) if text else None

    @field_validator("scanned_at")
    @classmethod
    def _plausible(cls, at: datetime | None) -> datetime | None:
        return at and plausible_time(at)


class LotIn(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    """A known lot gains the details that it lacks."""

    name: _Name = Field(min_length=1)
    supplier: _Name = ""
    species: _Name = ""
    length_mm: float | None = Field(None, ge=LENGTHS_MM[0], le=LENGTHS_MM[1])
    width_mm: float | None = Field(None, ge=WIDTHS_MM[0], le=WIDTHS_MM[1])
    thickness_mm: float | None = Field(None, ge=THICKNESSES_MM[0], le=THICKNESSES_MM[1])


class LotOut(BaseModel, from_attributes=True):
    name: str
    supplier: str
    species: str
    length_mm: float | None
    width_mm: float | None
    thickness_mm: float | None


class Accepted(BaseModel):
    board_url: str
    repeat: bool


class Refusal(BaseModel):
    detail: str


class BoardOut(BaseModel):
    """A board line with its status and grade. Sizes are null and `sides` is empty until a side is inspected."""

    id: str
    status: Board.Status
    problem: str
    line: str | None
    lot: str | None
    scanned_at: datetime
    model: str | None
    rules: str | None
    off_size: bool
    borderline: bool
    overridden: bool
    reviewed: bool
    value: float | None
    trim: Trim | None
    grade: str | None = None
    at_best: bool = False
    reasons: list[Reason] = []
    not_checked: list[str] = []
    notes: list[str] = []
    doubts: list[Doubt] = []
    cuttings: list[Cutting] = []
    units_needed: float | None = None
    units_found: float | None = None
    surface_measure: int | None = None
    cut_short: bool = False
    length_mm: float | None = None
    width_mm: float | None = None
    thickness_mm: float | None = None
    sides: dict[SideName, list[dict[str, Any]]] = {}
    incomplete_sides: list[SideName] = []
    checked_classes: list[str] = []
