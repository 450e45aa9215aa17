"""The one or two pieces, in the mill's lengths, that make the most of a board."""

from functools import cache
from typing import NamedTuple

from pydantic import BaseModel

from detection.board import Board
from detection.grading.engine import Rules, assess, best_grade
from detection.grading.pieces import end_for_end, piece_of
from detection.grading.prices import PriceList, Tariff

MAX_PLACES = 5000  # places tried for a board, so that the time is bounded and results repeat
_LEAST_GAIN = 0.005  # less rounds to no money


class Piece(BaseModel, frozen=True):
    from_mm: float
    to_mm: float
    grade: str
    value: float


class Trim(BaseModel, frozen=True):
    pieces: list[Piece]
    gain: float
    text: str


class _Product(NamedTuple):
    value: float
    length_mm: float
    column: int


def best_trim(
    board: Board, rules: Rules, prices: PriceList, tariff: Tariff, grade: str | None, value: float
) -> Trim | None:
    products = [
        _Product(worth, length_mm, column)
        for column, name in enumerate(rules.grades)
        for length_mm in prices.lengths_mm
        if length_mm < board.length_mm and (worth := tariff.value(name, length_mm))
    ]
    if not products:
        return None
    products.sort(key=lambda product: -product.value)
    from_each_end = assess(board, rules), assess(end_for_end(board), rules)
    places = iter(range(MAX_PLACES))

    @cache
    def waste_mm(product: _Product, end: int) -> float | None:
        """The least to take off one end so that the product starts there."""
        starts_mm = from_each_end[end].piece_starts_mm(product.length_mm, product.column)
        return next((mm for _, mm in zip(places, starts_mm, strict=False) if mm is not None), None)

    @cache
    def piece(product: _Product, end: int) -> Piece | None:
        if (off_mm := waste_mm(product, end)) is None:
            return None
        from_mm = board.length_mm - off_mm - product.length_mm if end else off_mm
        to_mm, name = from_mm + product.length_mm, rules.grades[product.column]
        # A piece that is better than the product would not be sold as it.
        if product.column and best_grade(piece_of(board, from_mm, to_mm), rules) != name:
            return None
        return Piece(from_mm=round(from_mm, 2), to_mm=round(to_mm, 2), grade=name, value=product.value)

    best: list[Piece] = []
    to_beat = value + _LEAST_GAIN
    for product in products:
        if product.value <= to_beat:
            break
        if found := [each for end in (0, 1) if (each := piece(product, end))]:
            # One cut is better than two.
            best = [min(found, key=lambda each: min(each.from_mm, board.length_mm - each.to_mm))]
            to_beat = product.value + _LEAST_GAIN
    for first in products:
        room_mm = board.length_mm - first.length_mm - prices.kerf_mm
        for second in products:
            if first.value + second.value <= to_beat:
                break
            if second.length_mm > room_mm:
                continue
            if (near_mm := waste_mm(first, 0)) is None:
                break
            if second.length_mm > room_mm - near_mm or (far_mm := waste_mm(second, 1)) is None:
                continue
            if (
                second.length_mm <= room_mm - near_mm - far_mm
                and (near := piece(first, 0))
                and (far := piece(second, 1))
            ):
                best, to_beat = [near, far], first.value + second.value + _LEAST_GAIN
    if not best:
        return None
    return Trim(pieces=best, gain=sum(each.value for each in best) - value, text=_text(best, board.length_mm, grade))


def _text(pieces: list[Piece], length_mm: float, grade: str | None) -> str:
    if len(pieces) == 1:
        wastes_mm = {"leading": pieces[0].from_mm, "far": length_mm - pieces[0].to_mm}
        cuts = [f"{max(mm, 1):.0f} mm from the {end} end" for end, mm in wastes_mm.items() if mm > 0.01]
        action = f"trim {' and '.join(cuts)}"
    else:
        action = "cross-cut, keeping " + " and ".join(f"{each.from_mm:.0f}–{each.to_mm:.0f} mm" for each in pieces)
    grades = " and ".join(each.grade for each in pieces)
    return f"{action}: grade {grade} → {grades}" if grade else f"{action}: no grade → grade {grades}"
