import json
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

from detection.inference.detector import Detector
from detection.model_file import find_model
from tests.site import Site
from tests.support import REAL_DATA
from workers.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("realdata") and not REAL_DATA.is_dir():
        pytest.skip("the real scans are not here")


@pytest.fixture(scope="session")
def detector():
    return Detector.load(find_model("default"))


@pytest.fixture
def knotline(monkeypatch, capsys):
    """Runs one of the library's commands."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["knotline", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        status, err = (1, err + code) if isinstance(code, str) else (code, err)
        lines = [json.loads(line) for line in out.splitlines() if line.startswith("{")]
        return SimpleNamespace(status=status, out=out, err=err, lines=lines)

    return run


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as running:
        yield running
