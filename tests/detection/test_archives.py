import io
import stat
import zipfile

import pytest

from detection import archives
from detection.archives import Archive, as_folder
from detection.errors import InputError
from tests.support import zipped


def test_clutter_is_passed_over_and_backslashes_are_folders():
    members = {
        "wrap\\a.jpg": b"1",
        "__MACOSX/wrap/._a.jpg": b"2",
        "wrap/._b.jpg": b"3",
        "wrap/Thumbs.db": b"4",
        "wrap/": b"",
    }
    assert [str(name) for name, _ in Archive(io.BytesIO(zipped(members))).members] == ["wrap/a.jpg"]


@pytest.mark.parametrize("name", ["../a.jpg", "x/../../a.jpg", "..\\a.jpg", "/a.jpg", "C:\\a.jpg"])
def test_a_name_that_leaves_its_folder_refuses_the_archive(name, tmp_path):
    (tmp_path / "bad.zip").write_bytes(zipped({"fine.jpg": b"1", name: b"2"}))
    with pytest.raises(InputError, match="outside its folder"), as_folder([tmp_path / "bad.zip"]):
        pass


def test_a_link_refuses_the_archive():
    link = zipfile.ZipInfo("a.jpg")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with pytest.raises(InputError, match="links"):
        Archive(io.BytesIO(zipped({link: b"elsewhere"})))


def test_an_archive_that_unpacks_past_the_limit_is_refused_from_its_listing():
    with pytest.raises(InputError, match="unpacks to"):
        Archive(io.BytesIO(zipped({"zeros.bmp": bytes(270 * 2**20)})))


def test_too_many_members_refuse_the_archive(monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 2)
    with pytest.raises(InputError, match="holds 3 files"):
        Archive(io.BytesIO(zipped(dict.fromkeys("abc", b""))))


def test_an_archive_that_is_cut_short_says_so():
    with pytest.raises(InputError, match="cut short"):
        Archive(io.BytesIO(zipped({"a.jpg": b"1" * 100})[:-30]))
