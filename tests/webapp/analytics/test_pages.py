import csv
import io
import zipfile
from datetime import timedelta

import pytest
from django.http import QueryDict
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from tests.support import board_with, boxes, knotty_board
from tests.webapp.analytics.mill import NORTH, SOUTH, found
from webapp.analytics.figures import TABLES
from webapp.analytics.figures.view import USUAL_PERIOD, View
from webapp.analytics.models import Shift
from webapp.boards.filters import BoardFilter, FilterForm
from webapp.boards.models import Board, Line, Lot
from webapp.display import mill_units
from webapp.mill.models import Mill
from webapp.registry.models import ModelVersion
from webapp.registry.versions import active_version
from workers.inspection import work

PAGES = ("/", "/now/", "/defects/", "/costs/", "/sources/", "/changes/", "/trust/", "/boards/")
KNOT, CRACK = ("dead_knot", 500, 70, 44, 42, 0), ("crack", 1200, 70, 700, 2, 1)


def table(name, **query):
    return TABLES[name](View.of(FilterForm(query, USUAL_PERIOD), mill_units()))


def behind(link):
    chosen = BoardFilter(QueryDict(link.partition("?")[2]))
    assert chosen.is_valid(), link
    return chosen.qs


def test_a_new_site_says_what_to_do_next(qa):
    for page in PAGES:
        assertContains(qa.get(page), "No boards yet")
    for name in TABLES:
        assert qa.get(f"/tables/{name}.csv").getvalue()


def test_every_figure_links_to_exactly_the_boards_it_counts(busy_mill):
    line, night, seen = Line.objects.first(), Shift.objects.get(name="Night"), {}
    for query in (
        {},
        {"period": "1"},
        {"period": "365", "line": line.pk},
        {"period": "", "shift": night.pk, "supplier": SOUTH},
        {"lot": "n<b>1"},
        {"period": "90", "defect": "crack"},
        {"grade": "2", "species": "(none)"},
        {"from": str(timezone.localdate() - timedelta(days=100)), "to": str(timezone.localdate() - timedelta(days=2))},
    ):
        for name in TABLES:
            for row in table(name, **query).rows:
                if "link" in row and (row["boards"] or name == "states"):
                    if row["link"] not in seen:
                        seen[row["link"]] = behind(row["link"]).count()
                    assert seen[row["link"]] == row["boards"], (name, row["link"])
        (summary,) = table("summary", **query).rows
        for key, count in (("low_grade_share", "low_grade"), ("lost", "losing"), ("trim_gain", "trimmable")):
            assert behind(summary["links"][key]).count() == summary[count], summary["links"][key]
    assert len(seen) > 500


def test_every_page_opens_under_each_filter_and_users_text_stays_text(manager, busy_mill):
    report = f"/lots/{Lot.objects.get(supplier=NORTH).pk}/report/"
    for page in (*PAGES, report):
        for query in ({}, {"period": "", "supplier": NORTH}, {"period": "1", "defect": "blue_stain"}, {"grade": "-"}):
            answer = manager.get(page, query)
            assertNotContains(answer, "<b>Co")
            assertNotContains(answer, "N<b>1")
    assertContains(manager.get(report), "N&lt;b&gt;1")
    assertContains(manager.get(report), "<polygon")


def test_a_bad_filter_shows_its_fault_and_no_figures(manager, busy_mill):
    for query in (
        "period=x",
        "line=99",
        "lot=%00",
        "from=2025-02-30",
        "from=2025-02-02&to=2025-02-01",
        "to=9999-12-31",
    ):
        for page in PAGES:
            answer = manager.get(f"{page}?{query}")
            assert answer.context["form"].errors
            assertNotContains(answer, "data-chart=")
        assert manager.get(f"/tables/summary.csv?{query}").status_code == 400
    for query in ("since=soon", "upload=1e40", f"rules={10**30}", "defect=crack&bin=s99", "since=0001-01-01T00:00"):
        assert manager.get(f"/boards/?{query}").status_code == 200


def test_rates_and_money_equal_what_the_boards_give(mill):
    for name, rows in (("A", [KNOT, ("dead_knot", 1600, *KNOT[2:])]), ("B", [CRACK]), ("C", []), ("D", [])):
        mill.scan(name)
        mill.inspect(found(boxes(*rows)))
    mill.scan("E")
    mill.inspect(found(boxes(), complete=False))

    knots = next(row for row in table("classes").rows if row["class"] == "dead_knot")
    assert (knots["boards"], knots["searched"], knots["defects"]) == (1, 5, 2)
    assert knots["per_length"] * 1000 == pytest.approx(2 / 12)
    assert knots["per_area"] * 1e6 == pytest.approx(2 / (12 * 0.15))
    assert [row["bin"] for row in table("sizes", defect="dead_knot").rows if row["defects"]] == ["40–60 mm"]
    assert [at for at, row in enumerate(table("positions", defect="dead_knot").rows) if row["defects"]] == [9, 13]
    assert table("directions", defect="crack").rows[0]["share"] == 1
    assert {row["grade"]: row["boards"] for row in table("grades").rows}["Incomplete"] == 1

    (summary,) = table("summary").rows
    clear_cents = Board.objects.get(name="C").value_cents
    assert clear_cents == 450
    assert summary["value"] + summary["lost"] == 4 * clear_cents
    assert summary["volume"] == 5 * 2400 * 150 * 25
    lost = {row["class"]: row["lost"] for row in table("losses").rows}
    assert lost == {
        name: clear_cents - Board.objects.get(name=board).value_cents
        for name, board in (("dead_knot", "A"), ("crack", "B"))
    }


def test_a_class_that_the_model_of_the_time_could_not_find_is_not_measured(manager, mill):
    card = active_version().card
    blind = ModelVersion.objects.create(
        name="old", sha256="0" * 64, card=card | {"unproven": [*card["unproven"], "crack"]}
    )
    for name in "ABC":
        mill.scan(name, at=timezone.now() - timedelta(days=3))
    mill.inspect(found(boxes()), blind)
    assert "share" not in next(row for row in table("classes").rows if row["class"] == "crack")
    assertContains(manager.get("/defects/"), "not measured")

    mill.scan("D")
    mill.inspect(found(boxes(CRACK)))
    assert [(row["share"], row["searched"]) for row in table("class-trend", defect="crack").rows] == [(1, 1)]


def test_one_bad_board_does_not_make_the_worst_supplier(mill):
    for lot, bad, good in (("N<b>1", 1, 0), ("S1", 14, 6), ("", 1, 19)):
        for count, defects in ((bad, boxes(CRACK)), (good, boxes())):
            for _ in range(count):
                mill.scan(f"B{Board.objects.count()}", lot=lot)
            mill.inspect(found(defects))
    rows = table("suppliers", defect="crack").rows
    assert [(row["name"], row["share"]) for row in rows] == [(SOUTH, 0.7), (NORTH, 1), ("No supplier", 0.05)]
    assert (rows[0]["low"], rows[0]["high"]) == pytest.approx((0.481, 0.855), abs=0.001)


def test_a_tables_files_are_in_the_mills_units_and_hold_no_formula(manager, busy_mill):
    def read(name):
        return list(
            csv.DictReader(io.StringIO(manager.get(f"/tables/{name}.csv?period=").getvalue().decode("utf-8-sig")))
        )

    assert f"'{NORTH}" in [row["Supplier"] for row in read("suppliers")]
    for name in TABLES:
        book = zipfile.ZipFile(io.BytesIO(manager.get(f"/tables/{name}.xlsx?period=").getvalue()))
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
        assert sheet.count("<row ") == len(table(name, period="").rows) + 1
        assert "<f>" not in sheet
    metres = float(read("summary")[0]["Length, m"])
    Mill.objects.update(units="imperial")
    assert float(read("summary")[0]["Length, ft"]) == pytest.approx(metres / 0.3048)
    assertContains(manager.get("/defects/"), "per ft²")


def test_edge_and_small_knots_are_charted_and_filtered_but_not_counted_twice(camera):
    camera.push(board_with(("dead_knot", 200, 11, 26, 22, 0), ("dead_knot", 500, 70, 8, 7, 0)).jpeg(), board="both")
    camera.push(knotty_board().jpeg())
    work()
    assert {"Edge knot", "Small knot"} <= {row["defect"] for row in table("class-trend").rows}
    assert table("summary").rows[0]["defects_per_length"] * 1000 == pytest.approx(4 / 1.6, rel=0.01)
    for name in ("edge_knot", "small_knot"):
        (row,) = table("classes", defect=name).rows
        assert (row["defects"], row["searched"]) == (1, 2)
        assert [board.name for board in behind(row["link"])] == ["both"]
