"""A whole site in its own processes: SQLite and the embedded runner, or Postgres, Redis and a Celery worker."""

import atexit
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import uuid
from functools import cache
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import psycopg

from tests.services import Service, free_ports, wait_for
from tests.support import ROOT, SCALE_OPTIONS

POSTGRES_URL = os.environ.get("DATABASE_URL", "") if os.environ.get("DATABASE_URL", "").startswith("postgres") else ""
open_url = build_opener(ProxyHandler({})).open


@cache
def _migrated():
    """A site that never runs. Copying it is much quicker than migrating each new one."""
    site = Site(Path(tempfile.mkdtemp(prefix="knotline-template-")))
    atexit.register(shutil.rmtree, site.folder)
    site.create(migrated=False)
    atexit.register(site.drop)
    site.command("shell", "--no-imports", "-c", "from webapp.prepare import prepare_site; prepare_site()")
    return site


class Site:
    def __init__(self, folder, *serve_options, postgres_url=POSTGRES_URL, workers=1, backup=None, **variables):
        self.folder, self.serve_options, self.postgres_url, self.services = folder, serve_options, postgres_url, []
        self.workers, self.backup, [self.port] = workers, backup, free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        self.database = f"knotline_test_{uuid.uuid4().hex}"
        own = {
            "DJANGO_SETTINGS_MODULE": "webapp.settings",
            "KNOTLINE_DATA_DIR": str(folder / "data"),
            "KNOTLINE_STORAGE_URL": "",
            "KNOTLINE_EMAIL_URL": "",
            "DATABASE_URL": postgres_url and urlsplit(postgres_url)._replace(path=self.database).geturl(),
        }
        self.env = os.environ | own | variables

    def __enter__(self):
        self.create(migrated=self.postgres_url == POSTGRES_URL and not self.env["KNOTLINE_STORAGE_URL"])
        try:
            if self.backup:
                self.command("restore", self.backup)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        print(self.log)
        self.drop()

    def create(self, migrated):
        self.folder.mkdir(exist_ok=True)
        if migrated and not (self.folder / "data").exists():
            shutil.copytree(_migrated().folder / "data", self.folder / "data")
            self.administer(f"CREATE DATABASE {self.database} TEMPLATE {_migrated().database}")
        else:
            self.administer(f"CREATE DATABASE {self.database}")

    def drop(self):
        self.administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def administer(self, statement):
        if self.postgres_url:
            with psycopg.connect(self.postgres_url, autocommit=True) as connection:
                connection.execute(statement)

    def spawn(self, *arguments, **variables):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        self.services.append(service := Service(command, self.folder / "log", env=self.env | variables))
        service.start()
        return service

    def start(self):
        self.spawn("serve", "--port", self.port, *self.serve_options)
        wait_for(self._is_ready)
        for _ in range(self.workers if self.env.get("REDIS_URL") else 0):
            self.spawn("worker")

    def _is_ready(self):
        assert self.services[-1].process.poll() is None, self.log
        return open_url(f"{self.url}/healthz", timeout=60).status == 200

    def kill(self):
        while self.services:
            self.services.pop().kill()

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
