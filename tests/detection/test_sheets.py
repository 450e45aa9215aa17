import io

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from detection import sheets
from detection.errors import InputError
from detection.labels.human_grades import read_human_grades
from detection.sheets import parse_number, read_sheet

COLUMNS = {"grade": ["grade", "quality"], "length": ["length"], "price": ["price"]}


def read(content):
    return read_sheet(content.encode() if isinstance(content, str) else content, "p.csv", COLUMNS, ["grade", "price"])


def workbook(*pages):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for cells in pages:
            sheet = book.add_worksheet()
            for place, values in cells.items():
                sheet.write_row(place, values)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "grade,price\n1,1234.5\n",
        '"grade";"price";"a, b, c, d, e"\n"1";"1234,5"\nTotal;1234,5\n',
        '\ufeffGRADE, Price (€/m³)\r\n\r\n1, "1,234.50"\r\n,\r\n',
        "Prices, May, net, by grade\n\n;Quality:;Note;Price\n;1;dry, planed;1.234,50 €\n",
        "sep=;\nprice;grade\n1\u00a0234,5 kr/m3;1",
        "grade\tprice\r1\t$1'234.50\rgrade\tprice\r",
        pytest.param(
            workbook({"A1": ["Notes"]}, {"B2": ["May"], "B4": ["Grade", "Price"], "B6": [1.0, 1234.5]}), id="xlsx"
        ),
    ],
)
def test_each_way_of_saving_a_table_reads_the_same(content):
    (row,) = read(content)
    assert (row.text("grade"), row.number("price"), row.number("length")) == ("1", 1234.5, None)


def test_a_cell_merged_downwards_holds_for_each_of_its_rows():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column("B1", ["Price", 5, 6])
        sheet.write("A1", "Grade")
        sheet.merge_range("A2:A3", "FAS")
    assert [(row.text("grade"), row.number("price")) for row in read(file.getvalue())] == [("FAS", 5), ("FAS", 6)]


def test_a_row_knows_its_line_headings_and_units():
    (row,) = read(workbook({"B3": ["Grade", "Length (ft)", "Price"], "B5": ["A", 8, "3 €/m³"]}))
    assert (row.line, row.headings["length"], row.unit("length"), row.unit("price")) == (5, "Length (ft)", "ft", "€/m³")


@pytest.mark.parametrize(
    ("rest", "price"), [("B;;2,5", 1.234), ("B;;2.5", 1234), ("B;4,2;2", 1.234), ("B;4,2;1,000,000", 1234)]
)
def test_an_ambiguous_number_is_settled_by_its_column_and_then_its_file(rest, price):
    assert read(f"grade;length;price\nA;;1,234\n{rest}")[0].number("price") == price


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("grade;price\nA;1.234\nB;900", "line 2: under “price”, “1.234” can be read in two ways. Write 1234 .* 1.2340"),
        ("grade;price\nA;ask", "line 2: .*“ask” is not a number"),
        ("grade,price\nA,12,5", "line 2: there are more values than headings"),
        ('price,grade\n1,"A\n2,B\n', "quotation marks"),
        ("grade,cost\nA,1", "no column headed “price”"),
        ("", "no column headed “grade” and “price”"),
        ("grade,price (€),price ($)\nA,1,2", "Remove one"),
        ("grade,price\nÄ,1".encode("cp1252"), "not UTF-8"),
        ("grade,price".encode("utf-16"), "not UTF-8"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0 cut short", "not a readable workbook"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        [row.number("price") for row in read(content)]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_UNPACKED_BYTES", "MAX_ROWS"])
def test_a_table_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(sheets, limit, 1)
    with pytest.raises(InputError, match=r"larger than|more than"):
        read(workbook({"A1": ["grade", "price"], "A2": [1, 2], "A3": [2, 3]}))


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,125", 0.125), ("-$5", -5), ("EUR 12,50", 12.5), ("450,-", 450), (",5", 0.5), ("1e3", 1000), ("8'", 8)],
)
def test_typed_numbers_are_understood(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "4/4", "10-12", "1.2.3", "12 34", "nan", "1e999", "<5", "5k", "1,234", "2x4", "A1"]
)
def test_what_is_not_plainly_one_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'."]))
def test_an_amount_reads_back_in_any_country_s_spelling(cents, marks):
    assert parse_number(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))) == cents / 100


def test_human_grades_keep_names_as_typed_and_skip_ungraded_boards():
    data = workbook(
        {"A1": ["Board ID", "Grade"], "A2": [1017, 1], "A3": ["007", "A"], "A4": ["B9"], "A5": ["007", "a"]}
    )
    assert read_human_grades(data, "g.xlsx") == {"1017": "1", "007": "A"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [("B1,1\nB1,2", "line 3: B1 has grade 2, but 1 on line 2"), (",1", "no board"), ("", "no grades")],
)
def test_faulty_human_grades_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        read_human_grades(f"board,grade\n{rows}".encode(), "g.csv")
