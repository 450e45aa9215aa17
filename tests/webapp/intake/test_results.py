import json

import pytest

from tests.support import board_with, empty_belt, encoded, knotty_board
from webapp.boards.models import Board
from webapp.intake import jobs
from webapp.intake.models import Camera
from webapp.notices.models import Delivery, Webhook
from webapp.registry.versions import active_version
from workers.inspection import work


@pytest.fixture
def announced():
    Webhook.objects.create(name="sorter", url="http://127.0.0.1/never-sent")
    return lambda: [json.loads(delivery.body)["data"] for delivery in Delivery.objects.order_by("pk")]


@pytest.fixture
def below(new_camera, configure):
    configure(sides=["top"])
    other = new_camera("below")
    Camera.objects.filter(name="below").update(sides=["bottom"])
    return other


def test_a_result_goes_out_once_when_every_declared_side_is_in(camera, below, announced):
    url = camera.push(board_with().jpeg(), board="B17").json()["board_url"]
    work()
    assert (camera.read(url)["status"], announced()) == ("receiving", [])
    below.push(knotty_board().jpeg(), board="B17")
    work()
    (sent,) = announced()
    assert url.endswith(sent.pop("board_url")) and sent == camera.read(url)
    assert (sent["status"], sent["grade"], sent["at_best"], list(sent["sides"])) == (
        "done",
        "2",
        False,
        ["top", "bottom"],
    )


def test_a_side_that_never_comes_is_given_up_after_the_quiet_time(camera, below, announced, pass_time):
    camera.push(knotty_board().jpeg(), board="B17")
    pass_time(26)
    assert announced() == []
    pass_time(6)
    pass_time(6)
    assert [(sent["grade"], sent["at_best"]) for sent in announced()] == [("2", True)]


def test_nothing_waits_for_a_camera_whose_token_is_revoked(camera, below):
    Camera.objects.filter(name="below").update(token_sha256="")
    camera.push(knotty_board().jpeg())
    assert Board.objects.get().status == "queued"


def test_a_side_that_the_camera_does_not_scan_is_refused_and_shown(below):
    answer = below.push(knotty_board().jpeg(), side="top")
    assert answer.status_code == 422
    assert (
        below.camera.refusals.get().reason
        == answer.json()["detail"]
        == "This camera scans the bottom side, not the top."
    )


def test_a_failure_goes_out_but_uploads_and_repeated_inspections_do_not(camera, announced, drop, confirm):
    camera.push(encoded(empty_belt()))
    work()
    board = Board.objects.get()
    jobs.enqueue([board], active_version())
    jobs.settle(board)
    confirm(drop({"a.jpg": knotty_board().jpeg()}))
    work(60)
    assert [sent["status"] for sent in announced()] == ["failed"]
