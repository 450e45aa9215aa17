"""The editor of a price list. The first row of its table holds the grades' names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from detection.errors import InputError
from detection.grading import PriceList
from detection.sheets import parse_number
from webapp.grades.draft_form import Cell, DraftForm
from webapp.grades.models import Draft
from webapp.grades.prices.grid import Grid
from webapp.grades.prices.written import PER, SIZES, lengths_mm, plain, size_mm, size_text, usual_units
from webapp.grades.uses import grades_in_use
from webapp.mill.models import Mill

_SIZE_COLUMNS = len(SIZES)


def size_headings(units: dict[str, str]) -> list[str]:
    return [f"{size.capitalize()} from, {units[size]}" for size in SIZES]


def size_texts(sizes_mm: tuple[float, ...], units: dict[str, str]) -> list[str]:
    return [size_text(mm, units[size]) for size, mm in zip(SIZES, sizes_mm, strict=True)]


class PriceForm(DraftForm):
    unit = forms.ChoiceField(label="Prices are", choices=list(PER.items()))
    lengths = forms.CharField(required=False, max_length=2000)
    kerf = forms.CharField(max_length=20, help_text="What each cut takes away.")

    def __init__(self, start: Draft, data: Any = None) -> None:
        super().__init__(start, data)
        self.units = units = usual_units(Mill.load())
        self.prices = PriceList.model_validate({"prices": [], "unit": units["price"]} | start.definition)
        self.fields["title"].disabled = bool(start.name)
        self.fields["kerf"].label = f"Kerf, {units['kerf']}"
        self.fields["lengths"].label = f"Allowed lengths, {units['length']}"
        self.fields["lengths"].help_text = (
            f"Such as {'8 10 12' if units['length'] == 'ft' else '2400 2700 3000'}. A board is paid for the longest "
            "that it reaches. With none, it is paid for its whole length, and no trim is suggested."
        )
        self.initial = {
            **self.initial,
            "unit": self.prices.unit,
            "lengths": " ".join(size_text(mm, units["length"]) for mm in self.prices.lengths_mm),
            "kerf": size_text(self.prices.kerf_mm, units["kerf"]) or "0",
        }

    def table(self) -> dict[str, Any]:
        grades, *rows = self.typed or self._stored_table()
        headings = size_headings(self.units) + ["Price"] * len(grades)
        body: list[list[Cell]] = [self.cells(at, row, headings) for at, row in enumerate(rows, 1)]
        return {
            "sizes": headings[:_SIZE_COLUMNS],
            "grades": self.cells(0, grades, ["Grade"] * len(grades)),
            "rows": body,
        }

    def _stored_table(self) -> list[list[str]]:
        grid = Grid.of(self.prices)
        grades = grid.grades or grades_in_use()
        return [grades] + [
            size_texts(sizes_mm, self.units) + [plain(row[grade]) if grade in row else "" for grade in grades]
            for sizes_mm, row in sorted(grid.rows.items()) or [((0, 0, 0), {})]
        ]

    def check_shape(self, typed: list[list[str]]) -> bool:
        return len(typed) > 1 and all(len(row) == _SIZE_COLUMNS + len(typed[0]) for row in typed[1:])

    def clean_lengths(self) -> list[float]:
        return self._read("lengths", lambda text: lengths_mm(text, self.units["length"]))

    def clean_kerf(self) -> float:
        return self._read("kerf", lambda text: size_mm("kerf", text, self.units["kerf"]) or 0)

    def _read(self, name: str, read: Callable[[str], Any]) -> Any:
        try:
            return read(self.cleaned_data[name])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def definition(self) -> dict[str, Any]:
        grades, *rows = self.typed
        grid = Grid(grade.strip() for grade in grades)
        for at, row in enumerate(rows, 1):
            sizes_mm = []
            for column, size in enumerate(SIZES):
                with self._at_cell(at, column):
                    sizes_mm.append(size_mm(size, row[column], self.units[size]) or 0)
            for column, (grade, price) in enumerate(zip(grades, row[_SIZE_COLUMNS:], strict=True)):
                if price.strip() and not grade.strip():
                    self.faults[0, column] = "Name the grade."
                elif price.strip():
                    with self._at_cell(at, _SIZE_COLUMNS + column):
                        number = parse_number(price)
                        if len(sizes_mm) == _SIZE_COLUMNS:
                            grid.add(grade.strip(), tuple(sizes_mm), number)
        if self.faults:
            raise InputError
        typed = self.cleaned_data
        settings = {
            "unit": typed.get("unit", "m3"),
            "lengths_mm": typed.get("lengths", []),
            "kerf_mm": typed.get("kerf", 0),
        }
        return grid.price_list(**settings).model_dump(mode="json")

    @contextmanager
    def _at_cell(self, row: int, column: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.faults[row, column] = str(error)
