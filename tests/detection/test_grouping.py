from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.grouping import group, read_name, spaced


def grouped(*names, mode="names"):
    return group([(PurePosixPath(name), name) for name in names], mode)


@pytest.mark.parametrize(
    ("name", "slot"),
    [
        ("B17_top_3.jpg", ("B17", "top", 3)),
        ("B17-BOTTOM-003.JPG", ("B17", "bottom", 3)),
        ("B17 left.png", ("B17", "left", None)),
        ("B17_top (2).jpg", ("B17", "top", 2)),
        ("lot/B17/top/12.jpg", ("lot/B17", "top", 12)),
        ("B17/frame_10.jpg", ("B17", "top", 10)),
        ("board-a_top_30.jpg", ("board-a", "top", 30)),
        ("дошка 7 é.JPG", ("дошка 7 é", "top", None)),
        ("IMG_0001.jpg", ("IMG_0001", "top", None)),
        ("worktop_3.jpg", ("worktop_3", "top", None)),
        ("Left over/B1.jpg", ("Left over/B1", "top", None)),
        ("B17_bottom/4.jpg", ("B17", "bottom", 4)),
        ("top/B17.jpg", ("B17", "top", None)),
        ("scans/Bottom/B17.jpg", ("scans/B17", "bottom", None)),
        ("bottom_B17.jpg", ("B17", "bottom", None)),
        ("B17_bottom_3_cam2.jpg", ("B17_cam2", "bottom", 3)),
    ],
)
def test_a_name_gives_board_side_and_frame(name, slot):
    assert read_name(PurePosixPath(name)) == slot


def test_a_bare_number_is_a_frame_only_when_the_user_says_so():
    assert len(grouped("B17_1.jpg", "B17_2.jpg")) == 2
    assert grouped("B17_1.jpg", "B17_2.jpg", mode="numbered") == {"B17": {"top": {1: "B17_1.jpg", 2: "B17_2.jpg"}}}
    assert len(grouped("B17_top_1.jpg", "B17_top_2.jpg", mode="single")) == 2


def test_letter_case_does_not_split_a_board_but_a_folder_does():
    assert len(grouped("b1_top.jpg", "B1_bottom.jpg")) == 1
    assert len(grouped("mon/B1_top.jpg", "tue/B1_bottom.jpg")) == 2


@given(
    st.lists(st.from_regex(r"[ab/]{0,2}b(_top|_left)?(_[0-2])?\.(jpg|png)", fullmatch=True)),
    st.sampled_from(["names", "numbered", "single"]),
)
def test_every_file_lands_in_exactly_one_place(names, mode):
    placed = [
        name for sides in grouped(*names, mode=mode).values() for side in sides.values() for name in side.values()
    ]
    assert sorted(filter(None, placed)) == sorted(names)


@pytest.mark.parametrize(
    ("numbers", "frames", "has_gaps"),
    [
        ([0], [0], False),
        ([1, 2, 3], [1, 2, 3], False),
        ([451, 452], [451, 452], False),
        ([0, 1, 3, 4], [0, 1, None, 3, 4], True),
        ([10, 2, 10**12], [2, 10, 10**12], True),
    ],
)
def test_missing_frame_numbers_are_noticed(numbers, frames, has_gaps):
    assert spaced({number: number for number in numbers}) == (frames, has_gaps)


@pytest.mark.parametrize(
    ("runs", "lost"),
    [
        ({"A": [1, 2]}, ""),
        ({"A": [0, 1], "B": [1, 2]}, "B"),
        ({"A": [3]}, "A"),
        ({"A": range(11, 31)}, "A"),
        ({"A": [1, 2], "B": [3, 4]}, ""),
        ({"A": [451, 452]}, ""),
    ],
)
def test_a_side_that_starts_late_has_lost_frames_unless_a_counter_explains_it(runs, lost):
    boards = grouped(*(f"{board}_top_{number}.jpg" for board, numbers in runs.items() for number in numbers))
    assert "".join(board for board, sides in boards.items() if spaced(sides["top"])[1]) == lost


def test_a_time_after_the_frame_number_names_a_board_only_if_its_frames_share_it():
    assert list(grouped("B17_top_0_101501.jpg", "B17_top_1_101502.jpg")) == ["B17"]
    assert len(grouped(*(f"cam_top_{frame}_{time}.jpg" for frame in (0, 1) for time in (101501, 101733)))) == 2
