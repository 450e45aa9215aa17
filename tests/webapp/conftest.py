import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from detection.synthetic import SCALE
from tests.tour import run_waiting_tasks
from webapp.accounts.models import User
from webapp.grades.presets import store_presets
from webapp.intake.cameras import add_camera
from webapp.intake.models import Upload
from webapp.registry.versions import store_bundled_models


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        store_presets()
        store_bundled_models()


@pytest.fixture(autouse=True)
def _database(db):
    pass


@pytest.fixture
def as_role():
    def log_in(role):
        client = Client()
        client.force_login(
            User.objects.get_or_create(username=role, role=role)[0], "django.contrib.auth.backends.ModelBackend"
        )
        return client

    return log_in


@pytest.fixture
def qa(as_role):
    return as_role("qa")


class CameraClient:
    def __init__(self, name="camera", **line):
        self.camera, token = add_camera(name, SCALE, **line)
        self.http = Client(headers={"Authorization": f"Bearer {token}"}, enforce_csrf_checks=True)

    def push(self, data, **query):
        # What curl calls a raw body unless it is told otherwise.
        return self.http.post("/api/v1/scans", data, "application/x-www-form-urlencoded", query_params=query)

    def push_frames(self, frames, numbers=None, board="B17", **query):
        """The board URLs that came back."""
        numbers = range(len(frames)) if numbers is None else numbers
        answers = [self.push(frames[at], board=board, frame=at, last=at == len(frames) - 1, **query) for at in numbers]
        return [answer.json()["board_url"] for answer in answers]

    def read(self, url):
        return self.http.get(url).json()


@pytest.fixture
def new_camera():
    return CameraClient


@pytest.fixture
def camera():
    return CameraClient()


@pytest.fixture
def run_tasks():
    return run_waiting_tasks


@pytest.fixture
def drop(qa):
    """Sends files by path as the upload page does."""

    def send(files):
        started = qa.post("/uploads/new/").json()
        contents = [SimpleUploadedFile("file", data) for data in files.values()]
        assert qa.post(started["files_url"], {"paths": list(files), "files": contents}).status_code == 204
        return Upload.objects.latest("pk")

    return send


@pytest.fixture
def confirm(qa):
    def submit(upload, **changes):
        scale = {"scale_source": "pixels", "mm_per_px_x": "0.4", "mm_per_px_y": "0,6", "length_axis": "y"}
        return qa.post(upload.get_absolute_url(), {"mode": "names", "lot": "L1", **scale, **changes})

    return submit
