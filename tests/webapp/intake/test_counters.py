import itertools
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from tests.support import encoded, knotty_board
from webapp.boards.models import Board, Side
from webapp.intake import quiet


@pytest.fixture
def run(send_file, pass_time, monkeypatch):
    """Sends boards as (name, frame numbers), and returns each side's frames and whether it closed complete."""
    shades = itertools.count()
    monkeypatch.setattr("webapp.intake.jobs.claim", lambda: None)  # these images are only placeholders

    def send(*boards):
        for name, numbers in boards:
            for number in numbers:
                send_file(f"{name}_top_{number}.png", encoded(np.full((2, 2), next(shades), np.uint8)))
            pass_time(0)
        pass_time(32)
        return [(side.scans.count(), side.state == "complete") for side in Side.objects.order_by("pk")]

    return send


@pytest.mark.parametrize(
    "boards",
    [
        [("A", [0, 1, 2]), ("B", [0, 1, 2]), ("C", [2, 0, 1])],
        [("A", [1, 2, 3]), ("B", [1, 2, 3]), ("C", [1, 2, 3])],
        [("A", [0, 1, 2]), ("B", [3, 4, 5]), ("C", [6, 7, 8])],
        [("A", [5000, 5001, 5002]), ("B", [5003, 5004, 5005]), ("A", [0, 1, 2])],
        [("A", [0, 1, 2]), ("A", [0, 1, 2]), ("A", [0, 1, 2])],
        [("A", [1, 2, 3]), ("B", [4, 5, 6]), ("A", [7, 8, 9])],
        [("A", [9995, 9996, 9997]), ("B", [9998, 9999, 0]), ("C", [1, 2, 3])],
        [("A", [65531, 65532, 65533]), ("B", [65534, 65535, 0]), ("C", [1, 2, 3])],
    ],
    ids=["from 0", "from 1", "running", "restarted", "one name", "names go round", "wraps", "wraps at 16 bits"],
)
def test_every_kind_of_counter_gives_whole_boards(run, boards):
    assert run(*boards) == [(3, True)] * 3


@pytest.mark.parametrize(
    "boards",
    [
        [("A", [0, 1, 2]), ("B", [0, 2])],
        [("A", [0, 1, 2]), ("B", [1, 2])],
        [("A", [1, 2, 3]), ("B", [2, 3])],
        [("A", [500, 501]), ("B", [502, 503]), ("C", [505, 506])],
    ],
    ids=["a gap", "frame 0", "frame 1", "between boards"],
)
def test_a_lost_frame_makes_its_side_incomplete(run, boards):
    assert [complete for _, complete in run(*boards)] == [True] * (len(boards) - 1) + [False]


def test_a_side_closes_soon_after_its_camera_begins_the_next_and_a_late_frame_reopens_it(send_file, pass_time):
    frames = knotty_board().frames()
    board, *_ = [send_file(f"A_top_{1005 + at}.jpg", frames[at]) for at in (0, 2)]
    pass_time(4)
    send_file("B_top_0.jpg", frames[0])
    pass_time(0)
    board.refresh_from_db()
    assert (board.status, board.incomplete) == ("done", True)
    assert send_file("A_top_1006.jpg", frames[1]) == board
    pass_time(32)
    board.refresh_from_db()
    assert (board.status, board.incomplete, board.grade, round(board.length_mm, -1)) == ("done", False, "2", 800)


def test_a_side_stays_open_for_a_frame_that_the_next_board_has_overtaken(send_file, pass_time, monkeypatch):
    send_file("A_top_0.jpg", knotty_board().frames()[0])
    later = timezone.now() + timedelta(seconds=0.5)
    monkeypatch.setattr(timezone, "now", lambda: later)
    send_file("B_top_0.jpg", knotty_board().frames()[0])
    quiet.close_quiet_sides()
    assert set(Board.objects.values_list("status", flat=True)) == {"receiving"}


def test_an_unusable_frame_is_named_by_its_file(send_file, pass_time):
    frames = knotty_board().frames()
    frames[1] = encoded(np.zeros((8, 9000), np.uint8))  # wider than any board
    board, *_ = [send_file(f"A_top_{700 + at}.jpg", data) for at, data in enumerate(frames)]
    pass_time(32)
    board.refresh_from_db()
    assert "A_top_701.jpg: At this scale" in board.problem
