import pytest
from django.core.files.storage import default_storage
from pytest_django.asserts import assertContains, assertNotContains

from tests.support import board_with, knotty_board
from webapp.analytics.totals import recounting
from webapp.boards.models import Board
from webapp.boards.results import regrade
from webapp.boards.terms import own_terms
from webapp.grades.presets import default_rule_set
from webapp.intake import jobs
from webapp.review.corrections import originals
from workers.inspection import work


@pytest.fixture
def board(camera):
    camera.push(knotty_board().jpeg(), board="B1")
    work()
    return Board.objects.get()


@pytest.fixture
def editing(qa, board):
    """The boxes as the editor loads them, and a call that saves others."""
    data = qa.get(f"/boards/{board.pk}/?review").context["editor"]

    def save(boxes):
        answer = qa.post(data["url"], {"version": data["version"], "sides": {"top": boxes}}, "application/json")
        board.refresh_from_db()
        return answer

    return data["sides"]["top"]["defects"], save


def test_a_correction_regrades_the_board_and_the_statistics_follow(qa, board, editing):
    (dead, live), save = editing
    assert save([dead | {"defect_class": "live_knot"}]).status_code == 204
    assert (board.grade, board.defect_counts["dead_knot"], board.defect_counts["live_knot"]) == ("1", 0, 1)
    assert originals(board) == {"top": [dead, live]}
    assertContains(qa.get(board.get_absolute_url()), "Reviewed: 1 changed, 1 rejected. Grade: 2 → 1.")
    for query, count in (("grade=1", 1), ("grade=2", 0), ("defect=dead_knot", 0)):
        assertContains(qa.get(f"/boards/?{query}"), f'id="count">{count}<')


def test_inspecting_again_never_overwrites_a_correction(board, editing):
    editing[1]([])
    jobs.retry(board.pk)
    work()
    board.refresh_from_db()
    assert (board.status, board.grade, board.sides.get().defects.count()) == ("done", "0", 0)


def test_the_second_of_two_editors_is_told_and_overwrites_nothing(board, editing):
    boxes, save = editing
    save([])
    answer = save(boxes)
    assert answer.status_code == 409 and "qa’s" in answer.json()["detail"] and board.grade == "0"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"defect_class": "<b>"}, "no class"),
        ({"corners_mm": [[0, 0], [9, 0], [30, 9], [0, 9]]}, "rectangle"),
        ({"corners_mm": [[0, 900], [9, 900], [9, 909], [0, 909]]}, "off the board"),
        ({"corners_mm": [[0, "NaN"]] * 4}, "corners_mm"),
    ],
)
def test_a_box_that_cannot_be_is_refused(board, editing, change, reason):
    boxes, save = editing
    assert reason in save([boxes[0] | change]).json()["detail"]
    assert (board.reviewed_at, board.sides.get().defects.count()) == (None, 2)


def test_an_override_needs_a_reason_outlasts_inspection_and_can_be_taken_back(qa, board, camera):
    def override(grade, reason):
        board.refresh_from_db()
        qa.post(f"/boards/{board.pk}/override/", {"version": board.result_version, "grade": grade, "reason": reason})
        return camera.read(f"/api/v1/boards/{board.pk}")["grade"]

    assert [override("4", " "), override("9", "Wane"), override("4", "Wane")] == ["2", "2", "4"]
    jobs.retry(board.pk)
    work()
    assertContains(qa.get(board.get_absolute_url()), "QA set this grade: “Wane”. The rules give grade 2.")
    assert override("", "") == "2"


def test_the_queue_offers_borderline_boards_and_a_sample_until_they_are_reviewed(qa, board, editing):
    assert 10 <= sum(Board(pk=pk).is_drawn("review", 1 / 50) for pk in range(1000)) <= 32
    boxes, save = editing
    width_mm = board.width_mm / 10 + 20.2  # just over grade 2's limit
    board.sides.get().defects.filter(number=0).update(
        corners_mm=[[200, 40], [200 + width_mm, 40], [200 + width_mm, 40 + width_mm], [200, 40 + width_mm]]
    )
    with recounting(board):
        regrade(board, own_terms(board))
        board.result_version -= 1
        board.save()
    assertContains(qa.get("/review/"), "is near a limit")
    assert qa.get("/review/next/").url == f"/boards/{board.pk}/?review"
    save(boxes)
    assertNotContains(qa.get("/review/"), f"/boards/{board.pk}/")


def test_reviewed_boards_become_labelled_data(qa, camera, board, editing, run_tasks):
    (dead, live), save = editing
    save([dead, live, {"defect_class": "wane", "corners_mm": [[300, 0], [400, 0], [400, 8], [300, 8]]}])
    camera.push(board_with(seed=2).jpeg(), board="unreviewed")
    work()
    asked = {"name": "Ours", "purpose": "reference", "rule_set": default_rule_set().pk}
    assertContains(qa.post("/batches/from-boards/", asked | {"unreviewed": "on"}), "its own answers")
    url = qa.post("/batches/from-boards/", asked).url
    run_tasks()
    batch = qa.get(url).context["batch"]
    assert (batch.image_count, batch.label_counts) == (1, {"dead_knot": 1, "live_knot": 1, "wane": 1})
    scores = batch.evaluations.get().report().classes
    assert {name: of.recall for name, of in scores.items()} == {"dead_knot": 1, "live_knot": 1, "wane": 0}


def test_a_board_whose_scan_was_deleted_by_hand_costs_only_itself(qa, camera, board, run_tasks):
    default_storage.delete(board.sides.get().scans.get().file.name)
    assert qa.get(f"/boards/{board.pk}/top.jpg").status_code == 404
    camera.push(board_with(seed=2).jpeg(), board="B2")
    work()
    asked = {"name": "Ours", "purpose": "training", "rule_set": default_rule_set().pk, "unreviewed": "on"}
    url = qa.post("/batches/from-boards/", asked).url
    run_tasks()
    batch = qa.get(url).context["batch"]
    assert (batch.image_count, batch.problems) == (1, ["Board B1: Its scans are gone."])
