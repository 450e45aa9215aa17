import csv

import pytest

from webapp.audit.models import Entry
from webapp.mill.models import Mill

TOP = [
    ("crack", 2000, 40, 400, 3, 2),
    ("dead_knot", 500, 70, 30, 20, 135),
    ("dead_knot", 900, 70, 51, 20, 0),
    ("live_knot", 1200, 70, 20, 20, 0),
    ("resin", 1500, 70, 90, 4, 0),
]


@pytest.fixture
def board(new_board, camera):
    return new_board(sides={"bottom": [("resin", 100, 20, 50, 5, 0)], "top": TOP}, line=camera.camera.line, name="=B1")


def table(response):
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


def test_a_robot_reads_what_a_patch_covers_and_cracks_of_any_length(camera, board):
    answer = camera.read(f"/api/v1/boards/{board.pk}/repairs")
    assert (answer["id"], answer["status"], answer["incomplete"]) == ("=B1", "done", False)
    keys = ("side", "class", "x_mm", "y_mm", "length_mm", "width_mm", "angle_deg")
    assert [tuple(repair[key] for key in keys) for repair in answer["repairs"]] == [
        ("top", "dead_knot", 500, 70, 30, 20, 135),
        ("top", "crack", 2000, 40, 400, 3, 2),
        ("bottom", "resin", 100, 20, 50, 5, 0),
    ]


def test_only_a_camera_of_the_boards_line_reads_its_list(qa, new_camera, board):
    url = f"/api/v1/boards/{board.pk}/repairs"
    assert new_camera("other", line_name="South").http.get(url).status_code == 404
    assert qa.get(url).status_code == 401


def test_the_files_hold_what_the_api_does_for_the_chosen_boards(qa, camera, knotty, board):
    knotty(30, lot="L2")
    rows = table(qa.get(f"/repairs/boards/{board.pk}.csv"))
    repairs = camera.read(f"/api/v1/boards/{board.pk}/repairs")["repairs"]
    assert [{key: row[key] for key in repairs[0]} for row in rows] == [
        {key: str(value) for key, value in repair.items()} for repair in repairs
    ]
    assert rows[0]["board"] == "'=B1"
    assert table(qa.get("/repairs/export.csv?lot=L1")) == rows
    assert len(table(qa.get("/repairs/export.csv"))) == 4
    assert qa.get("/repairs/export.csv?period=never").status_code == 400


def test_qa_says_what_is_repairable(qa, board):
    for not_millimetres in ("none", "", "5 cm"):
        assert qa.post("/repairs/settings/", {"up_to_mm": not_millimetres}).context["settings"].errors
    page = qa.post("/repairs/settings/", {"classes": ["dead_knot", "live_knot"], "up_to_mm": "51,5"}, follow=True)
    assert [repair.x_mm for repair in page.context["boards"][0][1]] == [500, 900, 1200]
    assert Mill.load().repair_up_to_mm == 51.5
    assert Entry.objects.first().text == "Repairable, up to 51.5 mm: dead knot, live knot."
