"""Reads a user's table from CSV or a workbook, finding its columns by their headings."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from detection.errors import InputError
from detection.numbers import written_number

MAX_BYTES, MAX_UNPACKED_BYTES, MAX_ROWS = 20 * 2**20, 200 * 2**20, 200_000
_HEADINGS_WITHIN_ROWS = 50
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]\W*$")
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum):?", re.IGNORECASE)

Cell = str | float
_Rows = Iterator[tuple[int, list[Cell]]]  # each with its line number


def parse_number(text: str) -> float:
    return written_number(text).value()


@dataclass
class _Table:
    name: str
    headings: dict[str, str]
    rows: list[dict[str, Cell]] = field(default_factory=list)
    _marks: dict[str, set[str]] = field(default_factory=dict)

    def decimal_mark(self, id: str) -> str | None:
        """The one that the column's unambiguous numbers use, or failing that the other columns'."""
        for column in self.headings.keys() - self._marks.keys():
            texts = {cell for row in self.rows if isinstance(cell := row.get(column), str)}
            self._marks[column] = {mark for text in texts if (mark := written_number(text).mark)}
        marks = self._marks[id] or set().union(*self._marks.values())
        return next(iter(marks)) if len(marks) == 1 else None


@dataclass(frozen=True)
class SheetRow:
    """A column that the file lacks reads as empty."""

    line: int
    _cells: dict[str, Cell]
    _table: _Table = field(repr=False)

    @property
    def headings(self) -> Mapping[str, str]:
        """By id, as written, for the columns that the file has."""
        return self._table.headings

    def text(self, id: str) -> str:
        return _text(self._cells.get(id, ""))

    def number(self, id: str) -> float | None:
        cell = self._cells.get(id, "")
        if not isinstance(cell, str):
            return cell
        try:
            return written_number(cell).value(self._table.decimal_mark(id)) if cell else None
        except InputError as error:
            raise self.fault(f"under “{self.headings[id]}”, {error}") from error

    def unit(self, id: str) -> str:
        """What follows the number, or else what the heading has in brackets."""
        in_heading = _UNIT.search(self.headings.get(id, ""))
        return written_number(self.text(id)).unit or (in_heading[1].strip() if in_heading else "")

    def fault(self, message: str) -> InputError:
        return InputError(f"{self._table.name}, line {self.line}: {message}")


def read_sheet(
    data: bytes, file_name: str, columns: Mapping[str, Sequence[str]], required: Collection[str]
) -> list[SheetRow]:
    """The rows under the headings, less totals. `columns` gives each id its accepted headings, best first."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{file_name} is larger than {MAX_BYTES // 2**20} MB.")
    accepted = {id: [_plain(name) for name in names] for id, names in columns.items()}
    best: dict[str, list[int]] = {}
    unreadable = None
    for rows in _tables(data, file_name):
        try:
            for _, cells in islice(rows, _HEADINGS_WITHIN_ROWS):
                places = _places(cells, accepted)
                if places and places.keys() >= set(required):
                    return _body(file_name, cells, places, rows)
                best = max(best, places, key=len)
        except csv.Error as error:  # quotes also look wrong under the wrong separator
            unreadable = error
    if unreadable and not best:
        raise InputError(f"{file_name} is not a readable table ({unreadable}). Check its quotation marks.")
    wanted = " and ".join(f"“{columns[id][0]}”" for id in columns if id in (required or columns) and id not in best)
    raise InputError(f"{file_name} has no column headed {wanted}. Put the headings in one row, above the values.")


def top_rows(data: bytes, file_name: str) -> Iterator[list[list[str]]]:
    """Of each table in the file, the filled cells of the rows in which `read_sheet` looks for headings."""
    for rows in _tables(data, file_name):
        texts = []
        with suppress(csv.Error):
            for _, cells in islice(rows, _HEADINGS_WITHIN_ROWS):
                texts.append([_text(cell) for cell in cells if cell != ""])
        yield texts


def _tables(data: bytes, name: str) -> Iterator[_Rows]:
    return _worksheets(data, name) if data.startswith((_ZIP, _XLS)) else _separations(data, name)


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold()) or heading


def _places(cells: list[Cell], accepted: dict[str, list[str]]) -> dict[str, list[int]]:
    """For each id, the columns that have its most preferred heading."""
    spellings = [{_plain(text), _plain(_UNIT.sub("", text))} for text in (_text(cell)[:200] for cell in cells)]
    places: dict[str, list[int]] = {}
    for id, names in accepted.items():
        for name in names:
            if found := [at for at, spelling in enumerate(spellings) if name in spelling]:
                places.setdefault(id, found)
    return places


def _body(name: str, headings: list[Cell], places: dict[str, list[int]], rows: _Rows) -> list[SheetRow]:
    for first, *others in places.values():
        if others:
            raise InputError(f"{name} has columns headed “{headings[first]}” and “{headings[others[0]]}”. Remove one.")
    table, body = _Table(name, {id: _text(headings[at]) for id, (at,) in places.items()}), []
    for line, cells in rows:
        values = {id: cells[at] for id, (at,) in places.items() if at < len(cells) and cells[at] != ""}
        row = SheetRow(line, values, table)
        if any(cell != "" for cell in cells[len(headings) :]):
            raise row.fault("there are more values than headings. Put quotes around a value that holds the separator.")
        heads_a_page = all(cell == table.headings[id] for id, cell in values.items())
        if not heads_a_page and not _TOTAL.fullmatch(next(_text(cell) for cell in cells if cell != "")):
            table.rows.append(values)
            body.append(row)
        if len(body) > MAX_ROWS:
            raise InputError(f"{name} has more than {MAX_ROWS:,} rows.")
    return body


def _filled(rows: Iterable[tuple[int, Sequence[object]]]) -> _Rows:
    for line, values in rows:
        cells: list[Cell] = [
            float(value) if type(value) in (int, float) else " ".join(str(getattr(value, "value", value)).split())  # type: ignore[arg-type]
            for value in values
        ]
        if any(cell != "" for cell in cells):
            yield line, cells


def _separations(data: bytes, name: str) -> Iterator[_Rows]:
    """The text as split by each separator in turn. Only the right one shows the headings."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text. Save it as “CSV UTF-8” or as an Excel workbook.") from error
    for separator in sorted(",;\t", key=text[:10_000].count, reverse=True):
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        yield _filled((reader.line_num, values) for values in reader)


def _worksheets(data: bytes, name: str) -> Iterator[_Rows]:
    merges = True
    try:
        if data.startswith(_ZIP):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
            merges = not any(member.filename == "content.xml" for member in members)  # calamine reads none from ods
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                page = book.get_sheet_by_name(sheet.name, load_merged_cells=merges)
                rows: list[list[Any]] = page.to_python(skip_empty_area=False, preserve_errors=True)
                for (top, left), (bottom, _) in page.merged_cell_ranges if merges else ():
                    for row in rows[top + 1 : bottom + 1]:  # a cell merged downwards holds for each of its rows
                        row[left : left + 1] = rows[top][left : left + 1]
                yield _filled(enumerate(rows, 1))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{name} is not a readable workbook. Save it again as xlsx, without a password.") from error
