import io

import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from detection.errors import InputError
from webapp.grades.models import PriceListVersion
from webapp.grades.prices.sheet import PriceSheet
from webapp.grades.prices.written import lengths_mm, size_mm, size_text
from webapp.mill.models import Mill

GRADES = ["0", "1", "2", "3", "4", "FAS", "1C"]
SOFTWOOD = {("1", 25, 100, 0): 410.5, ("1", 25, 150, 0): 1250, ("2", 25, 100, 0): 300, ("2", 25, 150, 0): 320}
HARDWOOD = {("FAS", 25.4, 0, 0): 1450, ("FAS", 31.75, 0, 0): 1600.5, ("1C", 25.4, 0, 0): 900}


def by_size(prices):
    return {(row.grade, *row.sizes_mm): row.price for row in prices.prices}


def read(data):
    sheet = PriceSheet(data.encode() if isinstance(data, str) else data, "list.csv", Mill(currency="EUR"), GRADES)
    return sheet.price_list(), sheet.notes


@pytest.mark.parametrize(
    "text",
    [
        "Grade,Thickness,Width,Price\n1,25,100,410.5\n1,25,150,1250\n2,25,100,300\n2,25,150,320",
        "Pine, 2027\n\nQUALITY;width from (cm);Thickness mm;Price €/m³;Note\n"
        "1;10;25;410,50;\n;15;25;1.250,00;dry\n\nGrade 2;10;25;300;\n;15;25;320;\nEx works;;;;",
        "Thickness (mm),Width (mm),Grade 1,Grade 2,Grade 3\n25,100-149,410.5,300,-\n25,150+,1250,320,n/a",
        "Size\t1 (EUR/m3)\t2 (EUR/m3)\n25x100\t410.50 €\t300 €\n25 × 150 mm\t1 250 €\t320 €",
        "Grade;Thickness;Width;Price\n;mm;(cm);€/m³\n1;25;10;410,5\n1;25;15;1250\n2;25;10;300\n2;25;15;320",
        "Grade,25x100,25x150\n1,410.5,1250\n2,300,320",
        "grade,thickness_mm,width_min_mm,width_max_mm,price_per_m3\n1,25,100,149,410.5\n1,25,150,,1250\n"
        "2,25,100,149,300\n2,25,150,,320",
    ],
)
def test_a_list_reads_the_same_however_it_is_laid_out(text):
    prices, _ = read(text)
    assert (by_size(prices), prices.unit) == (SOFTWOOD, "m3")


@pytest.mark.parametrize(
    "text",
    [
        'Red oak in $/MBF\nGrade,4/4,5/4\nFAS,"$1,450","$1,600.50"\n1c,$900,',
        "Thickness (in),FAS $/MBF,1C $/MBF\n1,1450,900\n1 1/4,1600.5,",
        "Grade,Thickness,Price per bf\nFAS,4/4,1.45\nFAS,1.25 in,1.6005\n1C,4/4,0.9",
    ],
)
def test_hardwood_is_read_in_inches_and_board_feet(text):
    prices, _ = read(text)
    assert (by_size(prices), prices.unit) == (HARDWOOD, "mbf")


@pytest.mark.parametrize(
    ("unit", "cells"),
    [("mm", "2.400|3.600"), ("mm", "2,400|3 600"), ("m", "2,4|3,6"), ("m", "2.400|3.600"), ("mm", "2400,3600|")],
)
def test_allowed_lengths_are_read_however_their_digits_are_grouped(unit, cells):
    rows = "".join(f"\n{grade};400;{cell}" for grade, cell in enumerate(cells.split("|")))
    assert read(f"Grade;Price;Allowed lengths ({unit}){rows}")[0].lengths_mm == [2400, 3600]


def test_a_workbook_with_numbers_as_grades_is_read():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:E1", "Prices per m³")
        for at, row in enumerate([["Thickness", "Width", 1, 2], [25, 100, 410.5, 300], [25, 150, 1250, 320]]):
            sheet.write_row(at + 2, 1, row)
    prices, notes = read(file.getvalue())
    assert (by_size(prices), notes) == (SOFTWOOD, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Grade,Length,Price\n1,3.6,400", "line 2: 3.6 mm is no likely length"),
        ("Grade;Price\n1;1.250", "can be read in two ways"),
        ("Grade,Price\n1,400\n1,410", "line 3: Grade 1 already has the price 400"),
        ("Grade,Price\n1,on request", "line 2: under “Price”"),
        ("Grade,Price\n1,-4", "less than 0"),
        ("Grade,Price (€/m)\n1,4", "per m³"),
        ("Grade,Price per piece\n1,4", "per m³"),
        ("Grade,Price 2026,Price 2027\n1,400,410", "“Price 2026” and “Price 2027”"),
        ("Grade,Price\n", "no prices"),
        ("Width,Price per m3\n100,400", "names no grades"),
        ('Grade,Price\n1,400\n"2,300', "quotation marks"),
        ("Name,Age\nOak,90", "no row of headings"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_what_was_assumed_or_left_out_is_said():
    notes = " ".join(read("Grade,Species,Price (USD)\n1,pine,400")[1])
    assert all(part in notes for part in ("taken as per m³", "“Species”", "It names USD"))


@given(st.integers(10_000, 40_000), st.sampled_from(["mm", "in", "ft"]))
def test_a_size_comes_back_from_the_editor_as_it_went_in(hundredths, unit):
    assert size_mm("length", size_text(hundredths / 100, unit), unit) == hundredths / 100


@pytest.mark.parametrize("text", ["2400 3000", "3000,2400", "2400, 3000;", "2.4 m 3 m", "240cm 3000 mm"])
def test_allowed_lengths_may_be_listed_in_any_way(text):
    assert lengths_mm(text, "mm") == [2400, 3000]


def test_a_typed_list_is_in_the_mills_units(editor):
    Mill.objects.create(pk=1, units="imperial")
    opened = editor("/prices/new/")
    opened.table = [["FAS", "1C", ""], ["4/4", "", "", "1450", "900", ""], ["1.25", "", "", "1600,5", "", ""]]
    page = opened.send(title="Oak", lengths="8 10", kerf="1/8")
    prices = PriceListVersion.objects.get(name="Oak").prices
    assert (by_size(prices), prices.unit, prices.lengths_mm) == (HARDWOOD, "mbf", [2438.4, 3048])
    assert prices.kerf_mm == pytest.approx(3.175, abs=0.01)
    assert "No rule set in use has the grade “FAS” or “1C”" in page.text


def test_faults_in_a_typed_list_are_shown_at_their_cells(editor):
    opened = editor("/prices/new/")
    opened.table = [["1", ""], ["", "wide", "", "400", ""], ["", "", "", "4oo 1", "300"]]
    assert set(opened.send(title="Pine").context["form"].faults) == {(1, 1), (2, 3), (0, 1)}
    assert not PriceListVersion.objects.exists()


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_export_imports_as_the_same_list(qa, editor, format):
    opened = editor("/prices/new/")
    opened.table = [["1", "2"], ["25", "", "3000", "410.1250", "300"], ["31.75", "150", "", "1250", ""]]
    opened.send(title="Pine", unit="mbf", lengths="1800 2400 3000 3600", kerf="4.2")
    first = PriceListVersion.objects.get()
    file = SimpleUploadedFile(f"Again.{format}", qa.get(f"/prices/{first.pk}/export.{format}").getvalue())
    editor(qa.post("/prices/import/", {"file": file}).url).send()
    assert PriceListVersion.objects.get(name="Again").prices == first.prices


def test_an_imported_version_keeps_the_lengths_and_says_what_changed(qa, editor, prices):
    editor(f"/prices/{prices.pk}/edit/").send(lengths="2400 3000")
    file = SimpleUploadedFile("list.csv", b"Grade,Price\n0,800\n1,650\n2,480\n3,320")
    page = editor(qa.post("/prices/import/", {"file": file, "into": prices.pk}).url).send()
    assert page.context["differences"] == [("Grade 1", "640", "650"), ("Grade 4", "160", "not set")]
    assert "There is no price for the grade “4”" in page.text


def test_a_list_in_use_prices_new_boards(qa, knotty, prices):
    assert knotty(30).value_cents is None
    qa.post(f"/prices/{prices.pk}/use/", {"place": "mill"})
    qa.post("/prices/currency/", {"currency": "EUR"})
    assert knotty(30).value_cents == round(3 * 0.15 * 0.025 * 480 * 100)
    assert "EUR per m³" in qa.get(prices.get_absolute_url()).text


def test_a_board_may_be_worth_many_millions_of_a_small_currency(qa, knotty):
    dear = PriceListVersion.objects.create(
        name="Dong", version=1, definition={"prices": [{"grade": "2", "price": 4e9}]}
    )
    qa.post(f"/prices/{dear.pk}/use/", {"place": "mill"})
    assert knotty(30).value_cents == 4_500_000_000
