"""What the API takes and gives."""

import re
from datetime import datetime, timedelta
from typing import Annotated, Any, Self

from django.utils import timezone
from pydantic import BaseModel, Field, StringConstraints, field_validator, model_validator

from detection.board import SideName
from detection.grading import Reason
from webapp.boards.models import NAME_LENGTH, Board

MAX_FRAME = 9_999
_Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NAME_LENGTH, pattern=r"^[^\x00-\x1f]*$")]


class ScanQuery(BaseModel):
    board: _Name | None = Field(None, description="Shared by the cameras of a line. Default: made from the image.")
    side: SideName = "top"
    frame: int | None = Field(None, ge=0, le=MAX_FRAME, description="Counts from 0. Without it, the whole side.")
    last: bool = Field(False, description="Marks the side's final frame.")
    lot: _Name | None = None
    scanned_at: datetime | None = Field(None, description="ISO 8601; without an offset, the mill's time.")

    @field_validator("side", mode="before")
    @classmethod
    def _any_letter_case(cls, side: str) -> str:
        return side.lower()

    @field_validator("scanned_at", mode="before")
    @classmethod
    def _unescaped_plus(cls, text: str | None) -> str | None:
        """The + of an offset reaches us as a space when the camera does not escape it."""
        return re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", text) if text else None

    @field_validator("scanned_at")
    @classmethod
    def _plausible(cls, at: datetime | None) -> datetime | None:
        if at is None:
            return None
        at = at if timezone.is_aware(at) else timezone.make_aware(at)
        if at.year < 2000 or at > timezone.now() + timedelta(days=1):
            raise ValueError("it is before 2000 or in the future; check the camera's clock")
        return at

    @model_validator(mode="after")
    def _frame_has_a_board(self) -> Self:
        if self.frame is not None and not self.board:
            raise ValueError("frame needs board, to say which frames belong together")
        return self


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
    lot: str | None
    scanned_at: datetime
    model: str | None
    rules: str | None
    off_size: bool
    grade: str | None = None
    at_best: bool = False
    reasons: list[Reason] = []
    not_checked: list[str] = []
    notes: list[str] = []
    length_mm: float | None = None
    width_mm: float | None = None
    thickness_mm: float | None = None
    sides: dict[SideName, list[dict[str, Any]]] = {}
    incomplete_sides: list[SideName] = []
    checked_classes: list[str] = []
