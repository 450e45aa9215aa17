import pytest
from django.db import OperationalError
from django.utils import timezone

from detection.synthetic import SCALE
from tests.support import board_with, knotty_board
from webapp.boards.models import Board, Defect, Scan
from webapp.intake import jobs
from webapp.intake.models import Job
from webapp.registry.versions import active_version
from workers.inspection import run_job, work


def let_leases_run_out():
    Job.objects.update(free_at=timezone.now())


def test_a_held_job_is_not_given_to_another_worker(camera):
    camera.push(knotty_board().jpeg())
    assert jobs.claim() and jobs.claim() is None


def test_a_worker_that_lost_its_lease_stores_nothing(camera, detector):
    camera.push(knotty_board().jpeg())
    slow = jobs.claim()
    let_leases_run_out()
    quick = jobs.claim()
    run_job(slow)
    assert not Defect.objects.exists()
    run_job(quick)
    assert (Board.objects.get().status, Defect.objects.count()) == ("done", 2)


def test_a_side_that_arrives_during_inspection_is_not_forgotten(camera, detector):
    camera.push(board_with().jpeg(), board="B17")
    job, (top,) = jobs.claim(), jobs.stale_sides(Board.objects.get(), active_version())
    camera.push(knotty_board().jpeg(), board="B17", side="bottom")
    jobs.finish(job, active_version(), [(top, detector.on_side(top.sources(), SCALE))])
    assert Board.objects.get().status == "queued"
    work()
    assert (Board.objects.get().status, Board.objects.get().grade) == ("done", "2")


def test_a_board_that_keeps_killing_its_worker_is_set_aside_and_can_be_tried_again(camera, qa):
    camera.push(knotty_board().jpeg())
    for _ in range(jobs.MAX_ATTEMPTS):
        assert jobs.claim()
        let_leases_run_out()
    work()
    board = Board.objects.get()
    assert board.status == "failed" and "the worker stopped" in board.problem
    qa.post(f"/boards/{board.pk}/retry/")
    work()
    board.refresh_from_db()
    assert (board.status, board.problem) == ("done", "")


def test_a_board_whose_file_is_gone_does_not_block_the_next(camera):
    camera.push(knotty_board(1).jpeg())
    Scan.objects.update(file="scans/gone.jpeg")
    camera.push(knotty_board(2).jpeg())
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        work()
        let_leases_run_out()
    lost, fine = Board.objects.order_by("pk")
    assert (lost.status, fine.status) == ("failed", "done") and "No such file" in lost.problem


def test_boards_on_the_line_go_ahead_of_uploads(camera, drop, confirm):
    confirm(drop({"uploaded.jpg": knotty_board().jpeg()}))
    camera.push(knotty_board().jpeg(), board="live")
    assert jobs.claim().board.name == "live"


def test_a_board_that_gets_a_new_side_does_not_wait_as_a_bulk_job(camera, drop, confirm):
    confirm(drop({"uploaded.jpg": knotty_board().jpeg()}))
    camera.push(knotty_board().jpeg(), board="live")
    run_job(jobs.claim())
    jobs.enqueue([Board.objects.get(name="live")], active_version())
    camera.push(knotty_board().jpeg(), board="live", side="bottom")
    assert jobs.claim().board.name == "live"


@pytest.mark.parametrize("fault", ["database", "storage"])
def test_an_outage_uses_up_no_attempts(camera, monkeypatch, settings, tmp_path, fault):
    def down(*_):
        raise OperationalError

    work()  # loads the model
    camera.push(knotty_board().jpeg())
    files = settings.MEDIA_ROOT
    with monkeypatch.context() as outage:
        if fault == "database":
            outage.setattr(jobs, "stale_sides", down)
        else:
            settings.MEDIA_ROOT = tmp_path  # as when a mount has dropped
        for _ in range(jobs.MAX_ATTEMPTS + 1):
            work()
            let_leases_run_out()
    settings.MEDIA_ROOT = files
    assert Board.objects.get().status == "queued"
    work()
    assert Board.objects.get().status == "done"
