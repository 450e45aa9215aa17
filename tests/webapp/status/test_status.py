from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from tests.support import knotty_board
from webapp.analytics.models import ReadToken
from webapp.boards.models import Board
from webapp.intake.activity import count_scan
from webapp.intake.models import Job, Uptime
from webapp.intake.overload import disk_space
from webapp.notices.models import Alert
from webapp.status.models import Worker
from webapp.status.watch import watch_site
from webapp.tasks import queue


def ago(**time):
    return timezone.now() - timedelta(**time)


def open_alerts():
    watch_site()
    return dict(Alert.objects.filter(closed_at=None).values_list("kind", "text"))


@pytest.fixture
def worker(settings):
    settings.MIN_FREE_GB = 0
    Uptime.objects.create(since=ago(hours=1), until=timezone.now())
    described = {"device": "cuda", "time_zone": "Europe/Vienna", "latencies": [0.2, 0.4, 3.0]}
    return Worker.objects.create(host="gpu-1", process=7, seen_at=timezone.now(), **described)


@pytest.fixture
def _busy(worker, new_camera):
    camera = new_camera()
    count_scan(new_camera('top "A"').camera, 1000, timezone.now())
    for name in "ABC":
        camera.push(knotty_board().jpeg(), board=name)
    Job.objects.filter(board__name="C").delete()
    Board.objects.filter(name="C").update(status="failed")
    Worker.objects.create(host="gone", process=1, device="cpu", seen_at=ago(minutes=5), latencies=[99])
    queue.start("regrade", "Regrading <lot 4>")


@pytest.mark.usefixtures("_busy")
def test_the_page_shows_the_site_and_leads_to_the_failed_boards(as_role):
    administrator = as_role("administrator")
    page = administrator.get("/status/").text
    for shown in ("top &quot;A&quot;", "gpu-1, process 7", "CUDA", "Stopped", "0.4 s", "Regrading &lt;lot 4&gt;"):
        assert shown in page
    assert 'href="/boards/?show=failed"' in page
    assert [board.name for board in administrator.get("/boards/?show=failed").context["boards"]] == ["C"]


@pytest.mark.usefixtures("_busy")
def test_prometheus_can_parse_the_metrics(client):
    headers = {"Authorization": f"Bearer {ReadToken(name='Prometheus').issue()}"}
    families = text_string_to_metric_families(client.get("/metrics", headers=headers).text)
    values = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert values["knotline_queue_boards", "line"] == 2 and values["knotline_scans_total", 'top "A"'] == 1
    assert values["knotline_failed_boards",] == values["knotline_workers",] == values["knotline_open_tasks",] == 1
    assert values["knotline_latency_median_seconds",] == 0.4


def test_only_administrators_see_the_status(as_role, client, camera):
    assert [browser.get("/status/").status_code for browser in (client, as_role("qa"))] == [302, 403]
    browsers = client, camera.http, as_role("qa"), as_role("administrator")
    assert [browser.get("/metrics").status_code for browser in browsers] == [401, 401, 403, 200]


def test_a_missing_worker_raises_an_alert_but_not_as_the_site_starts(worker):
    assert open_alerts() == {}
    Worker.objects.update(seen_at=ago(minutes=2))
    Uptime.objects.update(since=ago(seconds=5))
    assert open_alerts() == {}
    Uptime.objects.update(since=ago(minutes=2))
    assert list(open_alerts()) == ["no_worker"]
    worker.save()
    assert open_alerts() == {}


@pytest.mark.usefixtures("_busy")
def test_a_queue_raises_an_alert_when_a_lines_boards_wait_and_not_for_bulk_work():
    assert open_alerts() == {}
    Board.objects.update(last_scan_at=ago(minutes=3))
    assert open_alerts() == {"queue": "Grading is 3 minutes behind the line, with 2 boards waiting."}
    Job.objects.update(bulk=True)
    assert open_alerts() == {}


@pytest.mark.parametrize(("reserve", "words"), [(0.7, "nearly full"), (2, "scans are refused")])
def test_a_filling_disk_raises_an_alert(worker, settings, reserve, words):
    settings.MIN_FREE_GB = reserve * disk_space()[1] / 2**30
    assert words in open_alerts()["disk"]


def test_a_worker_in_another_time_zone_raises_an_alert(worker):
    Worker.objects.update(time_zone="UTC")
    assert "gpu-1 is in UTC" in open_alerts()["time_zone"]
