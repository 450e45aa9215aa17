import os
import time

import pytest

from tests.support import encoded, knotty_board
from webapp.boards.models import Scan
from webapp.intake.files.folders import Watcher

JPEG = knotty_board().jpeg()


@pytest.fixture
def folder(tmp_path, configure):
    configure(folder=str(tmp_path))
    return tmp_path


@pytest.fixture
def watch(monkeypatch):
    watcher, clock = Watcher(), [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def for_seconds(seconds):
        """The bytes of every scan so far."""
        for _ in range(seconds):
            clock[0] += 1
            watcher.poll()
        return [scan.file.read() for scan in Scan.objects.order_by("pk")]

    return for_seconds


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".bmp", ".tif", ".ppm"])
@pytest.mark.parametrize("preallocated", [False, True])
def test_a_file_is_taken_only_when_it_is_whole_however_its_copy_stalls(folder, watch, suffix, preallocated):
    data = encoded(knotty_board().pixels[:200], suffix)
    with (folder / f"B1{suffix}").open("wb", buffering=0) as file:
        file.truncate(len(data) * preallocated)
        for start, end in ((0, 0), (0, 10), (10, len(data) // 2), (len(data) // 2, len(data) - 3000)):
            file.write(data[start:end])
            assert watch(5) == []
        file.write(data[-3000:])
    assert (watch(6), listing(folder)) == ([data], [])


def test_an_image_that_is_truly_black_at_its_end_is_taken_after_a_wait(folder, watch):
    pixels = knotty_board().pixels[:200].copy()
    pixels[:5] = 0
    (folder / "B1.bmp").write_bytes(encoded(pixels, ".bmp"))
    assert (len(watch(15)), len(watch(8))) == (0, 1)


def test_a_file_waits_for_its_final_name_and_a_reused_name_is_a_new_scan(folder, watch):
    (folder / "B1.jpg.part").write_bytes(JPEG)
    assert watch(70) == []
    (folder / "B1.jpg.part").rename(folder / "B1.jpg")
    watch(2)
    (folder / "B1.jpg").write_bytes(knotty_board(2).jpeg())
    assert watch(2) == [JPEG, knotty_board(2).jpeg()]


def test_nothing_but_a_stored_scan_is_removed(folder, watch, configure, camera, tmp_path_factory):
    configure(name_pattern="{board}_{side}")
    outside = tmp_path_factory.mktemp("outside")
    (outside / "B9_top.jpg").write_bytes(JPEG)
    (folder / "link").symlink_to(outside)
    for _ in range(2):
        files = {"B1_top.jpg": JPEG[:9000], "odd.jpg": JPEG, "B1_top.xml": b"<ok/>", "camera.cfg": b"gain 3"}
        for name, data in files.items():
            (folder / name).write_bytes(data)
        assert watch(63) == []
    kept = [name for name in listing(folder) if "(" not in name]
    assert len(listing(folder)) == 2 * len(kept) - 1 and listing(outside) == ["B9_top.jpg"]
    assert kept == [
        "camera.cfg",
        *(f"rejected/{name}.jpg{note}" for name in ("B1_top", "odd") for note in ("", ".txt")),
        "sidecars/B1_top.xml",
    ]
    assert "cut short" in (folder / "rejected/B1_top.jpg.txt").read_text()
    assert {refusal.subject for refusal in camera.camera.refusals.all()} == {"B1_top.jpg", "odd.jpg"}


def test_files_wait_while_the_disk_is_full(folder, watch, settings):
    (folder / "B1.jpg").write_bytes(JPEG)
    settings.MIN_FREE_GB = 10**9
    assert (watch(70), listing(folder)) == ([], ["B1.jpg"])
    settings.MIN_FREE_GB = 0
    assert watch(1) == [JPEG]


def test_a_boards_own_empty_folder_goes_and_the_cameras_stays(folder, watch):
    (folder / "cam1/B1/top").mkdir(parents=True)
    (folder / "cam1/B1/top/0.jpg").write_bytes(JPEG)
    assert watch(64) == [JPEG]
    assert list(folder.rglob("*")) == [folder / "cam1"]


def test_a_folder_that_has_gone_is_shown_and_holds_up_no_other(folder, watch, new_camera):
    other = new_camera("a first one").camera
    other.folder = os.fspath(folder.with_name("not mounted"))
    other.save()
    (folder / "B1.jpg").write_bytes(JPEG)
    assert watch(2) == [JPEG] and "full path of a folder" in other.refusals.get().reason
