from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.errors import InputError
from webapp.intake.files.names import compile_pattern, is_scan, read_address

NOON = datetime(2024, 7, 1, 10, 0, 5, tzinfo=UTC)  # 12:00:05 at the mill


def read(name, pattern=""):
    return read_address(PurePosixPath(name), pattern)


@pytest.mark.parametrize(
    ("name", "pattern", "expected"),
    [
        ("B17_top_3.jpg", "", ("B17", "top", 3, None)),
        ("2024-07-01/B17/BOT/003.BMP", "", ("B17", "bottom", 3, None)),
        ("B17_top_3_20240701120005.jpg", "", ("B17", "top", 3, None)),
        ("дошка 7 é.JPG", "", ("дошка 7 é", None, None, None)),
        ("cam1/L 7/B_17-Back-03.png", "{lot}/{board}-{side}-{frame}", ("B_17", "bottom", 3, "L 7")),
        ("L7/IMG_17_0003_ok.bmp", r"{Lot}\img_{board}_{frame}_*.bmp", ("17", None, 3, "L7")),
        ("17_4294967295.bmp", "{board}_{frame}", ("17", None, 294967295, None)),
        ("Image(5).bmp", "Image(*)", (None, None, None, None)),
    ],
)
def test_a_name_gives_board_side_frame_and_lot(name, pattern, expected):
    address = read(name, pattern)
    assert (address.board, address.side, address.frame, address.lot) == expected


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("20240701120005", "{time}"),
        ("20240701_120005_000", "{time}"),
        ("2024-07-01T12-00-05", "{time}"),
        ("1719828005", "{time}"),
        ("1719828005000", "{time}"),
        ("01.07.24 120005", "{time:%d.%m.%y %H%M%S}"),
    ],
)
def test_each_spelling_of_a_time_is_the_same_moment(text, field):
    address = read(f"{text}_17_3.jpg", field + "_{board}_{frame}")
    assert (address.scanned_at, address.board, address.frame) == (NOON, "17", 3)


@pytest.mark.parametrize(
    ("name", "pattern", "message"),
    [
        ("B17.jpg", "{board}_{frame}", "does not fit"),
        ("frame_3.jpg", "", "no board"),
        ("B1_01072024120005.jpg", "{board}_{time}", "write its form"),
        ("B1_19700101000005.jpg", "{board}_{time}", "clock"),
        ("B\udcff.jpg", "", "UTF-8"),
        ("a.jpg", "{plank}", "not one of"),
        ("a.jpg", "{board", "brace"),
        ("a.jpg", "{frame}", "needs {board}"),
        ("a.jpg", "{board}{frame}", "between"),
        ("a.jpg", "{board}_{board}", "only once"),
        ("a.jpg", "{time:%H%M}", "needs a year"),
    ],
)
def test_what_cannot_be_read_says_why(name, pattern, message):
    with pytest.raises(InputError) as refusal:
        read(name, pattern)
    assert message in str(refusal.value)


@pytest.mark.parametrize("name", ["B1.jpg.part", "B1.tmp.jpg", ".B1.jpg", "~B1.jpg", "B1.xml", "Thumbs.db", "B1"])
def test_a_temporary_name_or_a_sidecar_is_no_scan(name):
    assert is_scan(PurePosixPath("part_1.JPG")) and not is_scan(PurePosixPath(name))


@given(st.lists(st.sampled_from([*"{}*/\\.(_%:", "{board}", "{frame}", "{time}", "{time:%Y%m%d}", "jpg"])).map("".join))
def test_any_pattern_is_compiled_or_refused_with_a_reason(pattern):
    with suppress(InputError):
        assert compile_pattern(pattern)[0].pattern.endswith("$")
