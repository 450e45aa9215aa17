"""A whole site in its own processes: SQLite and the embedded runner, or Postgres, Redis and a Celery worker."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from urllib.error import URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import psycopg

from tests.support import ROOT, SCALE_OPTIONS

POSTGRES_URL = os.environ.get("DATABASE_URL", "") if os.environ.get("DATABASE_URL", "").startswith("postgres") else ""
open_url = build_opener(ProxyHandler({})).open


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(URLError, ConnectionError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise TimeoutError


class Site:
    def __init__(self, folder, *serve_options):
        self.folder, self.serve_options, self.processes = folder, serve_options, []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.database = f"knotline_test_{uuid.uuid4().hex}"
        self.env = os.environ | {
            "DJANGO_SETTINGS_MODULE": "webapp.settings",
            "KNOTLINE_DATA_DIR": str(folder / "data"),
            "DATABASE_URL": POSTGRES_URL and urlsplit(POSTGRES_URL)._replace(path=self.database).geturl(),
        }

    def __enter__(self):
        self._administer(f"CREATE DATABASE {self.database}")
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        print(self.log)
        self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _administer(self, statement):
        if POSTGRES_URL:
            with psycopg.connect(POSTGRES_URL, autocommit=True) as connection:
                connection.execute(statement)

    def _spawn(self, *arguments):
        with (self.folder / "log").open("ab") as log:
            command = [sys.executable, ROOT / "manage.py", *arguments]
            self.processes.append(
                subprocess.Popen(command, env=self.env, stdout=log, stderr=log, start_new_session=True)
            )

    def start(self):
        self._spawn("serve", "--port", str(self.port), *self.serve_options)
        wait_for(lambda: open_url(f"{self.url}/healthz", timeout=60).status == 200)
        if self.env.get("REDIS_URL"):
            self._spawn("worker")

    def kill(self):
        """As a power cut would."""
        while self.processes:
            process = self.processes.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def printed(self, pattern):
        return re.findall(pattern, self.log)[-1]

    def command(self, *arguments):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=True).stdout

    def add_camera(self, name="camera", scale=SCALE_OPTIONS):
        self.token = self.command("add_camera", name, *scale).splitlines()[-1]

    def get(self, url, data=None):
        with open_url(Request(url, data, {"Authorization": f"Bearer {self.token}"}), timeout=60) as response:
            return json.load(response)

    def push(self, data, **query):
        return self.get(f"{self.url}/api/v1/scans?{urlencode(query)}", data)["board_url"]

    def push_frames(self, frames, **query):
        last = len(frames) - 1
        return [self.push(data, frame=at, last=at == last, **query) for at, data in enumerate(frames)][-1]

    def finished(self, board_url):
        return wait_for(lambda: (board := self.get(board_url))["status"] in ("done", "failed") and board)
