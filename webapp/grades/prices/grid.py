"""A price list as a table, with a row for each size and a column for each grade."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from detection.errors import InputError, explain
from detection.grading import PriceList
from webapp.grades.prices.written import MAX_GRADES, SIZES

Sizes = tuple[float, ...]  # in mm, with 0 for any


class Grid:
    def __init__(self, grades: Iterable[str] = ()) -> None:
        """`grades` sets the order of the first columns."""
        self.rows: dict[Sizes, dict[str, float]] = {}
        self._spellings = {grade.casefold(): grade for grade in grades}

    @classmethod
    def of(cls, prices: PriceList) -> "Grid":
        grid = cls()
        for row in prices.prices:
            grid.add(row.grade, row.sizes_mm, row.price)
        return grid

    @property
    def grades(self) -> list[str]:
        return list(self._spellings.values())

    def add(self, grade: str, sizes_mm: Sizes, price: float) -> None:
        grade = self._spellings.setdefault(grade.casefold(), grade)
        if len(self._spellings) > MAX_GRADES:
            raise InputError(f"A price list can have at most {MAX_GRADES} grades.")
        if price < 0:
            raise InputError("A price cannot be less than 0.")
        if (earlier := self.rows.setdefault(sizes_mm, {}).setdefault(grade, price)) != price:
            raise InputError(f"Grade {grade} already has the price {earlier:g} for this size.")

    def price_list(self, **settings: Any) -> PriceList:
        """Grade by grade, which keeps the order of the columns."""
        prices = [
            {"grade": grade, "price": row[grade]}
            | {f"{size}_from_mm": mm or None for size, mm in zip(SIZES, sizes_mm, strict=True)}
            for grade in self.grades
            for sizes_mm, row in sorted(self.rows.items())
            if grade in row
        ]
        if not prices:
            raise InputError("There are no prices in it.")
        try:
            return PriceList.model_validate({"prices": prices, **settings})
        except ValidationError as error:
            raise InputError(explain(error)) from error
