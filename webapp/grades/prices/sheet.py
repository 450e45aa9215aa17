"""Reads a price list from a spreadsheet: one price a row, grades across the top, or sizes across the top."""

import re
from collections.abc import Iterator
from typing import Any

from detection.errors import InputError
from detection.grading import PriceList
from detection.numbers import written_number
from detection.sheets import SheetRow, read_sheet, top_rows
from webapp.grades.prices.grid import Grid
from webapp.grades.prices.headings import Heading, currencies, grade_name, heading, price_unit, price_units
from webapp.grades.prices.written import MM_IN, PER, SIZES, lengths_mm, size_mm, usual_units
from webapp.mill.models import Mill

MAX_BYTES = 2 * 2**20
_MOST_COLUMNS = 200
_NO_PRICE = re.compile(r"[-–—x]*|n/?a", re.I)
_SECTION = re.compile(r"(?<=[\d\"'m]) ?[x×х*] ?(?=\d)", re.I)
_SIZE_HEADING = re.compile(rf"\d+/4|\d.*{_SECTION.pattern}.*", re.I)
_NOT_READ_BY_ROLE = ("", "price", "upper bound")
_SYMBOLS = {"€": ("EUR",), "£": ("GBP",), "₽": ("RUB",), "$": ("USD", "CAD", "AUD", "NZD")}


class PriceSheet:
    """`notes` tell the user what had to be assumed or was left out."""

    def __init__(self, data: bytes, file_name: str, mill: Mill, known_grades: list[str]) -> None:
        if len(data) > MAX_BYTES:
            raise InputError(f"{file_name} is larger than {MAX_BYTES >> 20} MB.")
        self.notes: list[str] = []
        self._name, self._mill, self._known, self._units = file_name, mill, known_grades, usual_units(mill)
        self._titles, self._headings = _find_headings(data, file_name, known_grades)
        columns = {column.text: [column.text] for column in self._headings}
        self._rows = read_sheet(data, file_name, columns, columns)
        self._read_units_row()
        self._by_role = {column.role: column for column in self._headings}
        self._priced = self._price_columns()

    def price_list(self, **settings: Any) -> PriceList:
        """`settings` are the lengths and kerf to keep, where the sheet has none."""
        across = [] if "grade" in self._by_role else [grade_name(column.text, self._known) for column in self._priced]
        grid, unit = Grid(across), self._price_unit()
        for row, grade, column in self._cells():
            price = (row.number(column.text) or 0) * (1000 if unit == "bf" else 1)
            try:
                grid.add(grade, self._sizes_mm(row, column), round(price, 5))
            except InputError as error:
                raise row.fault(str(error)) from error
        self._note_assumptions()
        try:
            return grid.price_list(**settings | self._saw_settings(), unit="mbf" if unit == "bf" else unit)
        except InputError as error:
            raise InputError(f"{self._name}: {error}") from error

    def _read_units_row(self) -> None:
        """Units may stand in a row of their own, under the headings."""
        if not self._rows or any(self._has_number(self._rows[0], column) for column in self._headings):
            return
        texts = [self._rows[0].text(column.text) for column in self._headings]
        units = [text.casefold().strip("()[]") for text in texts]
        if MM_IN.keys() & set(units) or price_units(texts):
            del self._rows[0]
            self._titles += [text for text, unit in zip(texts, units, strict=True) if unit not in MM_IN]
            named = zip(self._headings, units, strict=True)
            self._headings = [column._replace(unit=unit) if unit in MM_IN else column for column, unit in named]

    def _price_columns(self) -> list[Heading]:
        rest = [column for column in self._headings if column.role in ("", "price")]
        if "grade" not in self._by_role:
            across = [column for column in rest if any(self._has_number(row, column) for row in self._rows)]
            if any(column.role == "price" and grade_name(column.text, []) == column.text for column in across):
                raise InputError(f"{self._name} names no grades. Add a column headed “Grade”, or one for each grade.")
            return across
        if by_size := [column for column in rest if _SIZE_HEADING.fullmatch(column.text)]:
            return by_size
        priced = [column for column in rest if column.role == "price"]
        priced = [column for column in priced if any(self._has_number(row, column) for row in self._rows)] or priced
        if len(priced) != 1:
            found = " and ".join(f"“{column.text}”" for column in priced) or "none"
            raise InputError(f"{self._name} needs one column headed “Price”, and has {found}.")
        return priced

    @staticmethod
    def _has_number(row: SheetRow, column: Heading) -> bool:
        return bool(written_number(row.text(column.text)).readings)

    def _cells(self) -> Iterator[tuple[SheetRow, str, Heading]]:
        grades, grade = self._by_role.get("grade"), ""
        for row in self._rows:
            grade = (grades and row.text(grades.text)) or grade  # a merged cell has its text in the first row only
            for column in self._priced:
                if not _NO_PRICE.fullmatch(row.text(column.text)):
                    if grades and not grade:
                        raise row.fault("the price has no grade.")
                    yield row, grade_name(grade if grades else column.text, self._known), column

    def _sizes_mm(self, row: SheetRow, priced: Heading) -> tuple[float, ...]:
        found: dict[str, float | None] = {}
        if "grade" in self._by_role and priced.role != "price":
            found |= self._section_mm(priced.text, "")
        if column := self._by_role.get("size"):
            found |= self._section_mm(row.text(column.text), column.unit)
        for size in SIZES:
            if column := self._by_role.get(size):
                found[size] = size_mm(size, row.text(column.text), column.unit or self._units[size])
        return tuple(found.get(size) or 0 for size in SIZES)

    def _section_mm(self, text: str, unit: str) -> dict[str, float | None]:
        """Thickness × width, and perhaps × length."""
        parts = _SECTION.split(text, 2)
        unit = unit or (written_number(parts[1]).unit if parts[1:] else "")
        return {size: size_mm(size, part, unit or self._units[size]) for size, part in zip(SIZES, parts, strict=False)}

    def _saw_settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        if column := self._by_role.get("lengths"):
            listed = "; ".join(row.text(column.text) for row in self._rows)
            settings["lengths_mm"] = lengths_mm(listed, column.unit or self._units["length"])
        if (column := self._by_role.get("kerf")) and self._rows:
            settings["kerf_mm"] = (
                size_mm("kerf", self._rows[0].text(column.text), column.unit or self._units["kerf"]) or 0
            )
        return settings

    def _price_texts(self) -> list[list[str]]:
        """Where a unit or a currency may stand, the most telling place first."""
        others = [column for column in self._headings if column.role in ("", "price")]
        cells = {row.text(column.text) for row in self._rows for column in others}
        return [[column.text for column in self._priced], sorted(cells), self._titles]

    def _price_unit(self) -> str:
        try:
            unit = price_unit(*self._price_texts())
        except InputError as error:
            raise InputError(f"{self._name}: {error}") from error
        if unit is None:
            self.notes.append(f"It names no unit for its prices, so they are taken as {PER[self._units['price']]}.")
        return unit or self._units["price"]

    def _note_assumptions(self) -> None:
        read = [*self._priced, *(column for role, column in self._by_role.items() if role not in _NOT_READ_BY_ROLE)]
        if unread := [f"“{column.text}”" for column in self._headings if column not in read]:
            self.notes.append(f"These columns were left out: {', '.join(unread)}.")
        own = self._mill.currency.upper()
        named = next(filter(None, map(currencies, self._price_texts())), set())
        if own and named and not any(_same_currency(own, other) for other in named):
            self.notes.append(f"It names {', '.join(sorted(named))}, but the mill uses {own}. Nothing was converted.")


def _same_currency(first: str, second: str) -> bool:
    return first == second or first in _SYMBOLS.get(second, ()) or second in _SYMBOLS.get(first, ())


def _find_headings(data: bytes, file_name: str, known_grades: list[str]) -> tuple[list[str], list[Heading]]:
    """The texts above the headings, and the headings, which are the mill's own and so cannot be asked for by name."""
    for rows in top_rows(data, file_name):
        titles: list[str] = []
        for texts in (row[:_MOST_COLUMNS] for row in rows):
            columns = [heading(text) for text in texts]
            roles = [column.role for column in columns if column.role not in _NOT_READ_BY_ROLE]
            if len(texts) > 1 and (roles or all(grade_name(text, known_grades) in known_grades for text in texts)):
                if repeated := {role for role in roles if roles.count(role) > 1}:
                    raise InputError(f"{file_name} has more than one column for the {min(repeated)}. Keep one.")
                return titles, columns
            titles += texts
    raise InputError(
        f"{file_name} has no row of headings. Use “Grade” and “Price”, or “Thickness”, “Width” or “Length” "
        "and a column for each grade."
    )
