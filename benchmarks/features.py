"""Times every job, command, page, export and API read on a scratch site, at a usual size and at ten times that.

It exits with 1 if a page or an API read takes over 300 ms at the usual size, or a command over a second to start.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
from django.test import Client
from django.urls import resolve

from benchmarks.dashboards import fill
from benchmarks.scratch import logged_in, scratch_site
from tests.support import ROOT, SCALE_OPTIONS, labelled_boards, zipped

HISTORY_BOARDS, JOB_BOARDS, GRADED_BOARDS = 10_000, 20, 2000
LIMITS_S = {"page": 0.3, "API": 0.3, "start": 1.0}
_STARTS = ("--help", "models", "grade /dev/null", "add_camera timed --mm-per-px 1,1 --length-axis x", "backup --help")


class Times(dict[tuple[str, str], float]):
    """Seconds by kind and name."""

    @contextmanager
    def of(self, kind: str, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self[kind, name] = time.perf_counter() - started

    def read(self, kind: str, client: Client, path: str) -> None:
        """The median of three. Of the paths that fit one route, the slowest counts."""
        name, seconds = f"/{resolve(urlsplit(path).path).route}", []
        slowest = self.get((kind, name), 0)
        for _ in range(3):
            with self.of(kind, name):
                answer = client.get(path)
                answer.getvalue()
            seconds.append(self[kind, name])
            if answer.status_code >= 400:
                sys.exit(f"{path} gave {answer.status_code}.")
        self[kind, name] = max(slowest, float(np.median(seconds)))

    def command(self, kind: str, name: str, *arguments: str | Path, **variables: str) -> bytes:
        with self.of(kind, name):
            command = [sys.executable, ROOT / "manage.py", *arguments]
            return subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, check=True).stdout


def time_site(times: Times, size: int) -> None:
    from tests.tour import crawl, tour
    from webapp.analytics.figures import TABLES
    from webapp.analytics.models import ReadToken
    from webapp.boards.models import Board
    from webapp.intake.models import Camera

    administrator = logged_in("administrator")
    tour(administrator, JOB_BOARDS * size, lambda name: times.of("job", name))
    for path, _, answer in crawl(administrator):
        if resolve(urlsplit(path).path).url_name != "side-picture":  # the history's boards have no scans
            times.read("export" if "Content-Disposition" in answer else "page", administrator, path)
    board = Board.objects.filter(lot__name="Pushed").latest("pk").pk
    with times.of("page", "a side's picture, the first time"):
        assert administrator.get(f"/boards/{board}/top.jpg").status_code == 200

    def bearer(token: str) -> Client:
        return Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})

    reader, camera = bearer(ReadToken(name="timed").issue()), bearer(Camera.objects.get(name="tour").issue_token())
    for table in TABLES:
        times.read("API", reader, f"/api/v1/statistics/{table}?period=365")
    for path in (f"/api/v1/boards/{board}", f"/api/v1/boards/{board}/repairs", "/api/v1/openapi.json", "/healthz"):
        times.read("API", camera, path)
    times.read("API", reader, "/metrics")


def time_commands(times: Times, size: int, scratch: Path) -> None:
    for line in _STARTS:
        times.command("start", line.split()[0], *line.split())
    files = labelled_boards(*range(JOB_BOARDS * size))
    (archive := scratch / "labelled.zip").write_bytes(zipped(files))
    for name, data in files.items():
        if name.endswith(".jpg"):
            (scratch / Path(name).name).write_bytes(data)
    times.command("command", "detect", "detect", scratch, *SCALE_OPTIONS)
    times.command("command", "evaluate", "evaluate", archive, *SCALE_OPTIONS)
    board = json.loads(
        times.command("command", "detect, one board", "detect", "--as-board", scratch / "B0.jpg", *SCALE_OPTIONS)
    )
    (lines := scratch / "boards.jsonl").write_text(f"{json.dumps(board)}\n" * GRADED_BOARDS * size)
    times.command("command", "grade", "grade", lines)
    times.command("command", "rebuild_totals", "rebuild_totals")
    times.command("command", "backup", "backup", scratch / "backup")
    times.command(
        "command", "restore", "restore", scratch / "backup", DATABASE_URL="", KNOTLINE_DATA_DIR=str(scratch / "new")
    )


def measure(size: int) -> Times:
    times = Times()
    with redirect_stdout(sys.stderr), scratch_site(), TemporaryDirectory() as scratch:
        fill(HISTORY_BOARDS * size)
        time_site(times, size)
        time_commands(times, size, Path(scratch))
    return times


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        usual, large = fresh.map(measure, (1, 10))  # Django is set up once in a process
    print(f"Usual: {HISTORY_BOARDS:,} stored boards, {JOB_BOARDS} in each job, {GRADED_BOARDS:,} for `grade`")
    print(f"{'':8}{'usual ms':>9}{'tenfold':>9}")
    slow = {key for key, seconds in usual.items() if seconds > LIMITS_S.get(key[0], np.inf)}
    for key in sorted(usual, key=lambda key: (key[0], usual[key])):
        figures = f"{1000 * usual[key]:9.0f}{1000 * large.get(key, np.nan):9.0f}"
        print(f"{key[0]:<8}{figures}  {key[1]}{'  TOO SLOW' * (key in slow)}")
    sys.exit(bool(slow))


if __name__ == "__main__":
    main()
