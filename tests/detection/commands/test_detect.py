import numpy as np
import pytest

from detection.synthetic import SCALE
from tests.support import SCALE_OPTIONS, empty_belt, encoded, knotty_board


def write_frames(folder, pattern, frames, first=0):
    folder.mkdir(exist_ok=True)
    for number, data in enumerate(frames, first):
        (folder / pattern.format(number)).write_bytes(data)
    return folder


def test_an_image_line_has_corners_in_the_images_own_pixels(knotline, tmp_path):
    board = knotty_board()
    (tmp_path / "дошка 7 é.JPG").write_bytes(board.jpeg())
    (tmp_path / "дошка 7 é.txt").write_text("0 0.5 0.5 0.1 0.1")
    result = knotline("detect", tmp_path, *SCALE_OPTIONS)
    (line,) = result.lines
    assert (result.status, line["file"]) == (0, str(tmp_path / "дошка 7 é.JPG"))
    assert (line["height_px"], line["width_px"]) == board.pixels.shape[:2]
    knot = line["defects"][0]
    expected = (board.defects.centre_mm[0] + board.origin_mm)[::-1] / [SCALE.x, SCALE.y]
    assert np.mean(knot["corners_px"], 0) == pytest.approx(expected, abs=5)
    assert (knot["class"], knot["length_mm"]) == ("dead_knot", pytest.approx(28, rel=0.2))


def test_bad_files_are_named_and_the_others_go_on_in_natural_order(knotline, tmp_path):
    good = knotty_board().jpeg()
    files = {
        "f_10.jpg": good,
        "f_2.jpg": good,
        "cut.jpg": good[:5000],
        "empty.png": b"",
        "belt.png": encoded(empty_belt()),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = knotline("detect", tmp_path, tmp_path / "gone.jpg", *SCALE_OPTIONS)
    assert result.status == 1
    assert [line["file"] for line in result.lines] == [str(tmp_path / "f_2.jpg"), str(tmp_path / "f_10.jpg")]
    for complaint in (
        "cut.jpg: The image is cut",
        "empty.png: The file is empty",
        "belt.png: No board",
        "gone.jpg: No such",
    ):
        assert complaint in result.err


def test_min_confidence_replaces_the_thresholds(knotline, tmp_path):
    write_frames(tmp_path, "{}.jpg", [knotty_board().jpeg()])
    counts = [
        len(knotline("detect", tmp_path, *SCALE_OPTIONS, *option).lines[0]["defects"])
        for option in (["--min-confidence", 1], [], ["--min-confidence", 0.001])
    ]
    assert 0 == counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize(("pattern", "first"), [("B17_top_{}.jpg", 0), ("frame_{}.jpg", 1), ("{:05}.JPEG", 635)])
def test_a_folder_of_frames_is_one_board_line_that_can_be_graded(knotline, tmp_path, pattern, first):
    folder = write_frames(tmp_path / "B17", pattern, knotty_board().frames(60), first)
    result = knotline("detect", "--as-board", folder, *SCALE_OPTIONS)
    (line,) = result.lines
    assert (line["id"], line["length_mm"], line["incomplete_sides"]) == ("B17", pytest.approx(800, abs=2), [])
    assert np.mean(line["sides"]["top"][0]["polygon_mm"], 0) == pytest.approx([200, 50], abs=3)
    (tmp_path / "line.json").write_text(result.out)
    (verdict,) = knotline("grade", tmp_path / "line.json").lines
    assert (verdict["grade"], verdict["at_best"]) == ("2", True)


def test_a_damaged_frame_is_named_and_its_side_is_incomplete(knotline, tmp_path):
    frames = knotty_board().frames(100)
    write_frames(tmp_path, "B_bottom_{}.jpg", frames)
    write_frames(tmp_path, "B_top_{}.jpg", [*frames[:4], b"broken", *frames[5:]])
    result = knotline("detect", "--as-board", tmp_path, *SCALE_OPTIONS)
    assert (result.status, result.lines[0]["incomplete_sides"], len(result.lines[0]["sides"])) == (1, ["top"], 2)
    assert "B_top_4.jpg" in result.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "best"], "neither a model file"),
        (["--mm-per-px", "0,1"], "outside"),
        (["--mm-per-px", "0,4,0,6"], "two numbers"),
    ],
)
def test_a_bad_option_is_explained(knotline, tmp_path, options, message):
    result = knotline("detect", tmp_path, *SCALE_OPTIONS, *options)
    assert result.status and message in result.err


def test_a_stray_picture_is_not_joined_to_a_boards_frames(knotline, tmp_path):
    write_frames(tmp_path, "{}.jpg", knotty_board().frames())
    (tmp_path / "preview.jpg").write_bytes(knotty_board().jpeg())
    result = knotline("detect", "--as-board", tmp_path, *SCALE_OPTIONS)
    assert [line["length_mm"] for line in result.lines] == [pytest.approx(800, abs=2)] and "preview.jpg" in result.err
