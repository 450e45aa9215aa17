import csv
import io
import zipfile
from datetime import UTC, date, datetime

import pytest
from django.http import Http404
from python_calamine import CalamineWorkbook

from webapp import exports
from webapp.exports import table_response

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "{=1+1}", "http://example.com"]


def content(rows, format):
    return b"".join(table_response("Lot дошка/7", ["Name", "Figure"], iter(rows), format))


def sheets(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]


def test_a_csv_file_is_marked_as_utf8_and_holds_no_formula():
    data = content([['é, "7"\n', -1.5], *([text, None] for text in FORMULAS[:5])], "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert rows == [["Name", "Figure"], ['é, "7"\n', "-1.5"], *([f"'{text}", ""] for text in FORMULAS[:5])]


def test_a_workbook_keeps_text_as_text_and_times_on_the_mills_clock():
    times = [date(2024, 7, 1), datetime(2024, 7, 1, 10, 30, tzinfo=UTC)]
    data = content([times, *([text, 1] for text in FORMULAS)], "xlsx")
    assert sheets(data)[0][1:] == [[date(2024, 7, 1), datetime(2024, 7, 1, 12, 30)], *([text, 1] for text in FORMULAS)]
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


def test_rows_that_do_not_fit_a_sheet_go_on_the_next(monkeypatch):
    monkeypatch.setattr(exports, "SHEET_ROWS", 2)
    found = sheets(content([["a", number] for number in range(3)], "xlsx"))
    assert found == [[["Name", "Figure"], ["a", 0], ["a", 1]], [["Name", "Figure"], ["a", 2]]]


def test_an_unknown_format_is_not_found():
    with pytest.raises(Http404):
        content([], "pdf")
