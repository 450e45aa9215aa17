import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.site import POSTGRES_URL, Site, open_url, wait_for
from tests.support import knotty_board


def test_frames_pushed_at_once_by_many_connections_make_whole_boards_with_one_model_load(site):
    site.add_camera()
    frames = knotty_board().frames(100)
    pushes = [(board, at) for board in "ABCD" for at in range(len(frames)) for _twice in range(2)]

    def push(board, at):
        return site.push(frames[at], board=board, frame=at, last=at == len(frames) - 1)

    with ThreadPoolExecutor(8) as pool:
        urls = set(pool.map(push, *zip(*pushes, strict=True)))
    boards = [site.finished(url) for url in urls]
    assert sorted((board["id"], board["grade"], board["incomplete_sides"]) for board in boards) == [
        (name, "2", []) for name in "ABCD"
    ]
    assert site.log.count("Loaded a ") == 1 and "Traceback" not in site.log


def test_acknowledged_scans_survive_the_death_of_every_process(site):
    site.add_camera()
    frames = knotty_board().frames()
    site.finished(site.push(frames[0]))
    urls = [site.push(knotty_board().jpeg(), board=f"B{number}") for number in range(12)]
    site.push(frames[0], board="split", frame=0)
    site.kill()
    site.start()
    urls.append(site.push_frames(frames, board="split"))
    assert [site.finished(url)["grade"] for url in urls] == ["2"] * 13


def test_a_worker_process_that_dies_is_replaced(site):
    site.add_camera()
    site.finished(site.push(knotty_board(1).jpeg()))
    os.kill(int(site.printed(r"Loaded a .* in process (\d+)")), signal.SIGKILL)
    assert site.finished(site.push(knotty_board(2).jpeg()))["status"] == "done"


@pytest.mark.skipif(not POSTGRES_URL, reason="needs Postgres")
def test_an_idle_worker_carries_on_after_postgres_has_dropped_its_connections(site):
    site.add_camera()
    site.finished(site.push(knotty_board(1).jpeg()))
    site.administer(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{site.database}'")
    assert site.finished(site.push(knotty_board(2).jpeg()))["status"] == "done"


def test_a_side_that_goes_quiet_closes_by_itself(site):
    site.add_camera()
    site.command("shell", "-c", "Line.objects.update(quiet_seconds=1)")
    assert site.finished(site.push(knotty_board().frames()[0], board="B", frame=0))["incomplete_sides"] == ["top"]


def test_a_demo_takes_a_folder_of_scans(tmp_path):
    (tmp_path / "scans").mkdir()
    for at, data in enumerate(knotty_board().frames()):
        (tmp_path / "scans" / f"B1_top_{at}.jpg").write_bytes(data)
    with Site(tmp_path, "--demo", tmp_path / "scans", "--mm-per-px", "0.4,0.6", "--length-axis", "y") as site:
        query = "print(list(Board.objects.values_list('name', 'grade')))"
        assert wait_for(lambda: "[('B1', '2')]" in site.command("shell", "-c", query))


def test_a_demo_refuses_a_site_with_real_data(site):
    site.add_camera()
    site.push(knotty_board().jpeg())
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        site.command("serve", "--demo", "--port", "0")
    assert "has real data" in refusal.value.stderr and open_url(f"{site.url}/healthz").status == 200
