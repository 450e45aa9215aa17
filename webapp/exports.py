"""Tables as files for a spreadsheet. Memory stays flat however many rows there are, and text is never a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import xlsxwriter
from django.http import Http404, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

Row = Sequence[Any]  # of text, numbers, booleans, dates, times and None
SHEET_ROWS = 2**20 - 1  # Excel's limit, less the headings
_FORMULA_STARTS = ("=", "+", "-", "@")


def table_response(name: str, headings: Sequence[str], rows: Iterable[Row], format: str) -> StreamingHttpResponse:
    """`format` is "csv" or "xlsx". Any other is a 404, so it may come straight from the URL."""
    if format not in _FORMATS:
        raise Http404
    write, content_type = _FORMATS[format]
    disposition = content_disposition_header(True, f"{slugify(name, allow_unicode=True) or 'table'}.{format}")
    chunks = write(headings, ([_on_the_mills_clock(cell) for cell in row] for row in rows))
    return StreamingHttpResponse(chunks, content_type=content_type, headers={"Content-Disposition": disposition})


def _on_the_mills_clock(cell: Any) -> Any:
    """Spreadsheets know no time zones."""
    return timezone.make_naive(cell).replace(microsecond=0) if isinstance(cell, datetime) and cell.tzinfo else cell


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _csv(headings: Row, rows: Iterator[Row]) -> Iterator[bytes]:
    yield "".encode("utf-8-sig")  # without this mark Excel takes the file for its local code page
    rows = chain([headings], rows)
    while chunk := list(islice(rows, 1000)):
        text = io.StringIO()
        # Quoted, so that an Excel that splits at semicolons finds no formula in the middle of a name.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in chunk)
        yield text.getvalue().encode()


def _xlsx(headings: Row, rows: Iterator[Row]) -> Iterator[bytes]:
    with TemporaryDirectory() as folder, TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book:
            _fill(book, headings, rows)
        file.seek(0)
        yield from iter(lambda: file.read(2**16), b"")


def _fill(book: Any, headings: Row, rows: Iterator[Row]) -> None:
    bold = book.add_format({"bold": True})
    looks = {
        datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        date: book.add_format({"num_format": "yyyy-mm-dd"}),
    }

    def new_sheet() -> Any:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(headings):
            sheet.set_column(column, column, max(19, len(heading) + 2))  # a time that does not fit shows as ####
            sheet.write_string(0, column, heading, bold)
        return sheet

    sheet = new_sheet()
    for number, row in enumerate(rows):
        if number and number % SHEET_ROWS == 0:
            sheet = new_sheet()
        for column, cell in enumerate(row):
            write = sheet.write_string if isinstance(cell, str) else sheet.write
            write(number % SHEET_ROWS + 1, column, cell, looks.get(type(cell)))


_FORMATS = {
    "csv": (_csv, "text/csv; charset=utf-8"),
    "xlsx": (_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
