import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from detection.board import read_board_line
from detection.grading import grade, load_rules
from tests.support import board_with, empty_belt, encoded, knotty_board
from webapp.boards.models import Board, Scan
from webapp.intake.models import Job
from workers.inspection import work


def test_a_scan_is_stored_before_it_is_acknowledged_and_graded_after(camera):
    answer = camera.push(knotty_board().jpeg(), board="B17", lot="L 7")
    assert answer.status_code == 202
    assert Scan.objects.get().file.read() == knotty_board().jpeg()
    waiting = camera.read(answer.json()["board_url"])
    assert (waiting["status"], waiting["grade"]) == ("queued", None)
    work()
    board = camera.read(answer.json()["board_url"])
    assert (board["id"], board["lot"], board["status"], board["grade"], board["at_best"]) == (
        "B17",
        "L 7",
        "done",
        "2",
        True,
    )
    (reason,) = board["reasons"]
    assert (reason["rule"], reason["limit"], reason["defects"]) == ("dead_knot", pytest.approx(25, abs=0.2), [0])
    assert grade(read_board_line(json.dumps(board)), load_rules("en-1611-1")).reasons[0].model_dump() == reason


def test_the_image_may_come_as_a_form(camera):
    image = SimpleUploadedFile("a.jpg", knotty_board().jpeg())
    assert camera.http.post("/api/v1/scans?side=Bottom", {"image": image}).status_code == 202
    assert Scan.objects.get().side.name == "bottom"
    assert "in the URL" in camera.http.post("/api/v1/scans", {"image": image, "board": "B1"}).json()["detail"]


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1], [1, 1, 2, 2, 0, 0]])
def test_frames_in_any_order_or_twice_make_one_board(camera, order):
    frames = knotty_board().frames()
    (url,) = set(camera.push_frames(frames, order))
    work()
    assert camera.read(url)["length_mm"] == pytest.approx(800, abs=2)
    assert Scan.objects.count() == 3


def test_a_side_is_not_inspected_until_all_frames_up_to_its_last_are_in(camera):
    (url,) = set(camera.push_frames(knotty_board().frames(), [0, 2]))
    assert (work(), camera.read(url)["status"]) == (0, "receiving")


@pytest.mark.parametrize("query", [{}, {"board": "B17"}])
def test_a_repeat_changes_nothing(camera, query):
    url = camera.push(knotty_board().jpeg(), **query).json()["board_url"]
    work()
    folder = Scan.objects.get().file.name.rpartition("/")[0]
    before = list(Board.objects.values()), default_storage.listdir(folder)
    assert camera.push(knotty_board().jpeg(), **query).json() == {"board_url": url, "repeat": True}
    assert (list(Board.objects.values()), default_storage.listdir(folder)) == before
    assert not Job.objects.exists()


def test_a_restarted_counter_starts_a_new_board_and_a_late_repeat_still_finds_the_old_one(camera):
    old, new = knotty_board(1).frames(), knotty_board(2).frames()
    (old_url,) = set(camera.push_frames(old))
    (new_url,) = set(camera.push_frames(new, [1, 0]))
    assert camera.push_frames(old, [2]) == [old_url] != [new_url] == camera.push_frames(new, [2])


@pytest.mark.parametrize(
    "query",
    [{"frame": 3}, {"frame": 0, "last": True}, {}, {"frame": 0, "lot": "another"}],
    ids=["past last", "early last", "whole", "lot"],
)
def test_a_scan_that_contradicts_its_namesake_starts_a_new_board(camera, query):
    frames = knotty_board().frames()
    camera.push_frames(frames, [1, 2], lot="first")
    camera.push(frames[0], board="B17", **query)
    assert Board.objects.count() == 2


def test_a_name_reused_after_the_window_is_a_new_board(camera):
    camera.push(knotty_board().jpeg(), board="B17")
    Board.objects.update(last_scan_at=timezone.now() - timedelta(minutes=61))
    camera.push(knotty_board().jpeg(), board="B17", side="bottom")
    assert Board.objects.count() == 2


def test_a_later_side_from_another_camera_of_the_line_updates_the_board(camera, new_camera):
    url = camera.push(board_with().jpeg(), board="B17").json()["board_url"]
    work()
    assert (camera.read(url)["grade"], camera.read(url)["at_best"]) == ("0", True)
    assert new_camera("below").push(knotty_board().jpeg(), board="B17", side="bottom").json()["board_url"] == url
    work()
    assert (camera.read(url)["grade"], camera.read(url)["at_best"]) == ("2", False)


def test_lines_do_not_share_names_or_read_each_others_boards(camera, new_camera):
    other = new_camera("other", line_name="Line 2")
    ours, theirs = (each.push(knotty_board().jpeg(), board="B17").json()["board_url"] for each in (camera, other))
    assert ours != theirs and other.http.get(ours).status_code == 404


def test_an_empty_belt_fails_with_its_reason_and_gets_no_grade(camera):
    url = camera.push(encoded(empty_belt())).json()["board_url"]
    work()
    board = camera.read(url)
    assert (board["status"], board["grade"]) == ("failed", None) and "No board found" in board["problem"]


def test_one_unusable_side_leaves_the_other_graded_at_best(camera):
    camera.push(encoded(empty_belt()), board="B17")
    url = camera.push(knotty_board().jpeg(), board="B17", side="bottom").json()["board_url"]
    work()
    board = camera.read(url)
    assert (board["grade"], board["at_best"]) == ("2", True) and board["problem"].startswith("Top side")


@pytest.mark.parametrize(
    "text", ["2024-07-01T10:00:00Z", "2024-07-01T12:00:00 02:00", "2024-07-01 12:00:00", "1719828000"]
)
def test_each_spelling_of_a_time_is_the_same_moment(camera, text):
    camera.push(knotty_board().jpeg(), scanned_at=text)
    assert Board.objects.get().scanned_at == datetime(2024, 7, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"frame": 0}, "frame needs board"),
        ({"board": "B", "frame": -1}, "frame"),
        ({"side": "middle"}, "side"),
        ({"board": "B\0"}, "board"),
        ({"lot": "L" * 201}, "lot"),
        ({"scanned_at": "01/02/2024"}, "scanned_at"),
        ({"scanned_at": "1970-01-01T00:00:05Z"}, "clock"),
    ],
)
def test_a_bad_parameter_is_named_and_nothing_is_stored(camera, query, message):
    answer = camera.push(knotty_board().jpeg(), **query)
    assert answer.status_code == 422 and message in answer.json()["detail"]
    assert not Board.objects.exists()


@pytest.mark.parametrize(("length", "message"), [(0, "empty"), (5, "not a readable"), (9000, "cut short")])
def test_a_bad_image_is_refused_with_the_reason(camera, length, message):
    answer = camera.push(knotty_board().jpeg()[:length])
    assert answer.status_code == 422 and message in answer.json()["detail"]


def test_a_full_disk_tells_the_camera_to_try_again(camera, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    answer = camera.push(knotty_board().jpeg())
    assert (answer.status_code, answer["Retry-After"], Board.objects.count()) == (503, "5", 0)


def test_a_broker_that_is_down_does_not_refuse_the_scan(
    camera, settings, tmp_path, django_capture_on_commit_callbacks, caplog
):
    settings.REDIS_URL = f"redis+socket://{tmp_path}/nothing-listens"
    with django_capture_on_commit_callbacks(execute=True):
        assert camera.push(knotty_board().jpeg()).status_code == 202
    assert "Could not wake" in caplog.text and work() == 1


def test_only_a_live_token_may_push(camera, client, as_role):
    administrator = as_role("administrator")
    for stranger in (client, administrator):
        for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": "Bearer guess"}):
            assert stranger.post("/api/v1/scans", b"x", "image/jpeg", headers=headers).status_code == 401
    administrator.post(f"/admin/cameras/{camera.camera.pk}/token/", {"revoke": ""})
    assert camera.push(knotty_board().jpeg()).status_code == 401


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Postgres plans by its statistics")
def test_a_frame_finds_its_board_by_the_index_of_names(camera):
    with CaptureQueriesContext(connection) as queries:
        camera.push(knotty_board().jpeg(), board="B1")
    lookup = next(query["sql"] for query in queries if "FROM boards_board" in query["sql"])
    assert "board_by_name" in str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {lookup}").fetchall())
