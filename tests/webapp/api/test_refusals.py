import io
import struct
import zipfile

import pytest
from django.db import OperationalError

from detection.archives import Archive
from detection.errors import InputError
from detection.imaging.decode import LARGE_BYTES, MAX_BYTES, read_image
from tests.support import encoded, knotty_board
from webapp.boards.models import Board
from webapp.intake.models import Uptime
from webapp.intake.quiet import record_uptime


class Counted(io.BytesIO):
    taken = 0

    def read(self, size=-1):
        data = super().read(size)
        self.taken += len(data)
        return data


def huge_bmp():
    data = bytearray(encoded(knotty_board().pixels[:8], ".bmp"))
    struct.pack_into("<ii", data, 18, 20_000, 20_000)
    return bytes(data)


def test_a_nearly_full_disk_gives_503_and_its_time_is_not_quiet_time(camera, settings):
    record_uptime(restarted=True)
    before, settings.MIN_FREE_GB = Uptime.objects.get().until, 10**9
    answer = camera.push(knotty_board().jpeg())
    assert (answer.status_code, answer["Retry-After"], Board.objects.count()) == (503, "60", 0)
    record_uptime()
    assert Uptime.objects.get().until == before


def test_a_nearly_full_disk_takes_no_upload(drop, settings):
    settings.MIN_FREE_GB = 10**9
    assert "free" in drop({"a.jpg": knotty_board().jpeg()}).files.get().problem


def test_a_full_queue_gives_429_but_uploads_do_not_fill_it(camera, settings, drop, confirm):
    confirm(drop({"a.jpg": knotty_board().jpeg(), "b.jpg": knotty_board(2).jpeg()}))
    settings.MAX_QUEUE = 2
    assert camera.push(knotty_board().jpeg()).status_code == 202
    settings.MAX_QUEUE = 1
    answer = camera.push(knotty_board(2).jpeg())
    assert (answer.status_code, answer["Retry-After"], Board.objects.count()) == (429, "10", 3)


def test_a_database_that_is_down_gives_503(camera, monkeypatch):
    def down(_):
        raise OperationalError

    monkeypatch.setattr("webapp.intake.models.Camera.with_token", down)
    assert camera.push(knotty_board().jpeg()).status_code == 503


def test_too_many_pixels_or_bytes_are_refused_with_the_limit(camera):
    assert "limit is 300 million" in camera.push(huge_bmp()).json()["detail"]
    answer = camera.http.post("/api/v1/scans", b"x", "image/jpeg", CONTENT_LENGTH=MAX_BYTES + 1)
    assert (answer.status_code, answer.json()["detail"]) == (422, "The file is larger than 1024 MB.")


def test_an_oversized_image_is_refused_from_its_header_alone():
    file = Counted(huge_bmp() + bytes(LARGE_BYTES))
    with pytest.raises(InputError, match="limit"):
        read_image(file)
    assert file.taken < 10_000


def test_a_zip_of_too_many_files_is_refused_before_its_listing_is_read(monkeypatch):
    monkeypatch.setattr("detection.archives.MAX_MEMBERS", 100)
    file = Counted()
    with zipfile.ZipFile(file, "w") as archive:
        for number in range(101):
            archive.writestr(f"{number}.jpg", b"")
    with pytest.raises(InputError, match="holds 101 files"):
        Archive(file)
    assert file.taken < 200


def test_only_the_last_refusals_are_kept(camera):
    for number in range(25):
        camera.push(b"junk", board=number)
    subjects = [refusal.subject for refusal in camera.camera.refusals.all()]
    assert len(subjects) == 20 and subjects[0] == "/api/v1/scans?board=24"
