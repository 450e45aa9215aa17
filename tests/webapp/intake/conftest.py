from datetime import timedelta
from pathlib import PurePosixPath

import pytest
from django.utils import timezone

from webapp.intake.files.names import read_address
from webapp.intake.models import Camera
from webapp.intake.quiet import record_uptime
from webapp.intake.receive import receive_scan
from workers.inspection import work


@pytest.fixture
def pass_time(monkeypatch):
    clock = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    record_uptime(restarted=True)

    def wait(seconds, site_is_up=True):
        for _ in range(seconds // 2):
            clock[0] += timedelta(seconds=2)
            if site_is_up:
                record_uptime()
        work()
        clock[0] += timedelta(seconds=1)
        work()

    return wait


@pytest.fixture
def configure(camera):
    def change(**fields):
        Camera.objects.filter(pk=camera.camera.pk).update(**fields)
        camera.camera.refresh_from_db()

    return change


@pytest.fixture
def send_file(camera):
    """As the FTP receiver and a watched folder do, once a file is whole."""

    def send(name, data):
        return receive_scan(camera.camera, data, read_address(PurePosixPath(name), camera.camera.name_pattern))[0]

    return send
