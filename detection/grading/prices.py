"""A price list, and what a board of a known grade is worth by it. The currency is the caller's business."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from detection.board import Board
from detection.grading.limits import with_decimal_point
from detection.grading.rules import Name, Strict

# A scanner measures a little off the nominal size, and wood shrinks: this much under still reaches a size.
LENGTH_SLACK_MM, WIDTH_SLACK_MM, THICKNESS_SLACK_MM = 10, 3, 1.5
_MM3_PER_UNIT = {"m3": 1e9, "mbf": 1000 * 144 * 25.4**3}

_Number = Annotated[float, BeforeValidator(lambda cell: with_decimal_point(cell) if isinstance(cell, str) else cell)]
_Millimetres = Annotated[_Number, Field(ge=0, le=100_000)]


class Price(Strict):
    grade: Name
    price: Annotated[_Number, Field(ge=0, le=1e12)]
    length_from_mm: _Millimetres | None = None
    width_from_mm: _Millimetres | None = None
    thickness_from_mm: _Millimetres | None = None

    @property
    def sizes_mm(self) -> tuple[float, float, float]:
        """Of the rows that fit a board, the greatest by this key applies."""
        return self.thickness_from_mm or 0, self.width_from_mm or 0, self.length_from_mm or 0


class PriceList(Strict):
    unit: Literal["m3", "mbf"] = "m3"
    prices: list[Price] = Field(max_length=5000)
    lengths_mm: list[Annotated[_Millimetres, Field(gt=0)]] = Field([], max_length=100)  # none: no trim advice
    kerf_mm: Annotated[_Number, Field(ge=0, le=100)] = 5

    @model_validator(mode="after")
    def _has_one_price_for_each_size(self) -> Self:
        seen: dict[tuple[str, tuple[float, float, float]], float] = {}
        for row in self.prices:
            if seen.setdefault((row.grade.casefold(), row.sizes_mm), row.price) != row.price:
                raise ValueError(f'grade "{row.grade}" has two prices for the same size')
        return self


class Tariff:
    """The prices for one board's width and thickness, by grade and length."""

    def __init__(self, board: Board, thickness_mm: float, prices: PriceList) -> None:
        width_mm = board.measured_width_mm or board.width_mm
        self._units_per_mm = width_mm * thickness_mm / _MM3_PER_UNIT[prices.unit]
        self._lengths_mm = prices.lengths_mm
        self._rows: dict[str, list[Price]] = {}
        for row in prices.prices:
            thickness_from_mm, width_from_mm, _ = row.sizes_mm
            if thickness_from_mm <= thickness_mm + THICKNESS_SLACK_MM and width_from_mm <= width_mm + WIDTH_SLACK_MM:
                self._rows.setdefault(row.grade.casefold(), []).append(row)

    def value(self, grade: str | None, length_mm: float) -> float | None:
        if grade is None:
            return 0.0
        if self._lengths_mm:
            reached_mm = [mm for mm in self._lengths_mm if mm <= length_mm + LENGTH_SLACK_MM]
            if not reached_mm:
                return None
            length_mm = max(reached_mm)
        rows = [row for row in self._rows.get(grade.casefold(), []) if row.sizes_mm[2] <= length_mm + LENGTH_SLACK_MM]
        return max(rows, key=lambda row: row.sizes_mm).price * length_mm * self._units_per_mm if rows else None


def tariff_for(board: Board, prices: PriceList) -> Tariff | None:
    return Tariff(board, board.thickness_mm, prices) if board.thickness_mm and not board.incomplete_sides else None


def board_value(board: Board, grade: str | None, prices: PriceList) -> float | None:
    """None for a board that has no thickness, was not seen whole, or has no price. No grade is worth nothing."""
    tariff = tariff_for(board, prices)
    return tariff.value(grade, board.length_mm) if tariff else None
