from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db.models import F
from django.utils import timezone

from tests.support import knotty_board
from tests.webapp.analytics.mill import stored_totals
from webapp.boards.models import Board, Defect, Scan, Side
from webapp.heatmaps.models import HeatMap
from webapp.intake import jobs, retention
from webapp.intake.forecast import disk_forecast
from webapp.intake.models import Job
from webapp.registry.models import ModelVersion
from workers.inspection import work


@pytest.fixture
def old_board(camera, configure):
    configure(keep_days=7)
    (url,) = set(camera.push_frames(knotty_board().frames()))
    work()
    Side.objects.update(last_scan_at=F("last_scan_at") - timedelta(days=8))
    return url


@pytest.fixture
def expire(run_tasks, django_capture_on_commit_callbacks):
    def run():
        """Whether the scans are gone."""
        names = list(Scan.objects.values_list("file", flat=True))
        with django_capture_on_commit_callbacks(execute=True):
            retention.start_expiring()
            assert all(task.state == "done" for task in run_tasks())
        (there,) = {default_storage.exists(name) for name in names}
        return not there

    return run


def test_an_expired_board_keeps_a_preview_its_defects_and_its_totals(camera, old_board, expire, qa):
    before = camera.read(old_board), stored_totals()
    assert expire()
    assert (camera.read(old_board), stored_totals()) == before
    board = Board.objects.get()
    assert qa.get(board.get_absolute_url()).status_code == 200
    assert qa.get(f"/boards/{board.pk}/top.jpg").content == Side.objects.get(expired=True).preview.read()


def test_nothing_inspects_an_expired_side_again(camera, old_board, expire, qa):
    before = camera.read(old_board)
    assert expire()
    board = Board.objects.get()
    jobs.retry(board.pk)
    jobs.enqueue([board], ModelVersion.objects.get(name="msfe-obb"))
    qa.post(f"/defects/{Defect.objects.first().pk}/heat-maps/")
    work(60)
    assert camera.read(old_board) == before and "retention" in HeatMap.objects.get().problem


@pytest.mark.parametrize(
    "protect",
    [
        lambda configure: configure(keep_days=None),
        lambda configure: configure(keep_days=9),
        lambda _: Board.objects.update(reviewed_at=timezone.now()),
        lambda _: Board.objects.update(override_grade="1"),
        lambda _: Side.objects.update(reviewed=True),
        lambda _: Job.objects.create(board=Board.objects.get()),
        lambda _: Side.objects.update(revision=9),
        lambda _: Side.objects.update(mm_per_px_x=None),
    ],
    ids=["no choice", "too new", "reviewed", "overridden", "corrected", "waiting", "set aside", "no scale"],
)
def test_scans_that_may_be_wanted_are_kept(old_board, expire, configure, protect):
    protect(configure)
    assert not expire()


def test_a_review_that_begins_while_the_preview_is_made_saves_the_scans(camera, old_board):
    (side,) = retention.due_sides(camera.camera)
    Board.objects.update(reviewed_at=timezone.now())
    assert not retention.expire(side) and not Side.objects.get().expired


@pytest.mark.parametrize(("keep_days", "days_left"), [(None, 50), (30, None), (100, 50)])
def test_the_forecast_allows_for_what_will_expire(camera, configure, monkeypatch, settings, keep_days, days_left):
    configure(keep_days=keep_days)
    for ago in range(10):
        day = timezone.localdate() - timedelta(ago)
        camera.camera.days.create(day=day, scans=1, scan_bytes=1000, last_seen_at=timezone.now())
    settings.MIN_FREE_GB = 1
    monkeypatch.setattr("webapp.intake.forecast.disk_space", lambda: (2**31, 2**30 + 50_500))
    assert (disk_forecast().bytes_a_day, disk_forecast().days_left) == (1000, days_left)


def test_an_object_store_never_fills(camera, settings):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    settings.MIN_FREE_GB = 10**9
    assert camera.push(knotty_board().jpeg()).status_code == 202
    assert (disk_forecast().free_bytes, disk_forecast().bytes_a_day) == (None, len(knotty_board().jpeg()))
