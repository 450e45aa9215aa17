from dataclasses import asdict

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.errors import InputError
from detection.imaging.calibrate import scale_from_size
from detection.imaging.decode import check_image, demosaic
from detection.imaging.layout import measure
from detection.imaging.overlap import covering
from detection.imaging.resample import load_side
from detection.imaging.scale import Optics, Scale
from detection.synthetic import SCALE
from tests.support import encoded, knotty_board, sources

ADVANCE_PX, FRAME_PX = 20, 300
ADVANCE_MM = ADVANCE_PX * SCALE.along


def mosaic(pixels, pattern):
    """What the sensor records: `pattern` is the colours of the first two pixels of the first row."""
    cells = {"RG": "RGGB", "GR": "GRBG", "GB": "GBRG", "BG": "BGGR"}[pattern]
    raw = np.empty(pixels.shape[:2], np.uint8)
    for cell, colour in enumerate(cells):
        raw[cell // 2 :: 2, cell % 2 :: 2] = pixels[cell // 2 :: 2, cell % 2 :: 2, "BGR".index(colour)]
    return raw


def overlapping(pixels, change=lambda frame: frame):
    pixels = np.concatenate([pixels, pixels[-1:].repeat(ADVANCE_PX, 0)])
    starts = range(0, len(pixels) - FRAME_PX + 1, ADVANCE_PX)
    return [encoded(change(pixels[start : start + FRAME_PX]), ".bmp") for start in starts]


def assert_is_the_knotty_board(seen):
    assert seen.layout.complete
    assert (seen.layout.length_mm, seen.layout.width_mm) == pytest.approx((800, 150), abs=2)
    assert seen.defects.classes.tolist() == ["dead_knot", "live_knot"]
    assert seen.defects.centre_mm == pytest.approx(np.array([[200, 50], [600, 100]]), abs=3)


@pytest.mark.parametrize("pattern", ["RG", "GR", "GB", "BG"])
@pytest.mark.parametrize("saved", [lambda raw: raw, lambda raw: np.dstack([raw] * 3)], ids=["grey", "three greys"])
def test_each_bayer_pattern_gives_the_colours_back(pattern, saved):
    colour = np.full((32, 32, 3), (40, 120, 200), np.uint8)
    assert (demosaic(encoded(saved(mosaic(colour, pattern))), pattern) == colour).all()


def test_an_image_that_has_its_colours_already_is_left_alone():
    pixels = knotty_board().pixels[:200]
    assert (demosaic(encoded(pixels), "GB") == pixels).all()


def test_a_mirrored_image_gives_the_same_places(detector):
    image = encoded(knotty_board().pixels[:, ::-1], ".bmp")
    assert_is_the_knotty_board(detector.on_side(sources([image]), SCALE.through(Optics(mirrored=True))))


def test_overlapping_bayer_frames_count_each_defect_once_and_few_are_read(detector):
    frames = overlapping(knotty_board().pixels, lambda frame: mosaic(cv2.resize(frame, None, fx=2, fy=3), "GB"))
    scale, read = Scale(0.2, 0.2, "y").through(Optics(bayer="GB", advance_mm=ADVANCE_MM)), []
    readers = [lambda frame=frame: read.append(1) or frame for frame in frames]
    assert_is_the_knotty_board(detector.on_side(readers, scale))
    assert len(read) <= 7 < 50 < len(frames)


def test_a_board_may_move_the_other_way(detector):
    frames = overlapping(knotty_board().pixels, lambda frame: frame[::-1])
    assert_is_the_knotty_board(detector.on_side(sources(frames), SCALE.through(Optics(advance_mm=-ADVANCE_MM))))


@pytest.mark.parametrize(
    ("lost", "instead", "complete"),
    [(range(10, 20), None, True), ([12, 24], b"junk", True), (range(10, 30), None, False), (range(8), None, False)],
)
def test_lost_frames_matter_only_when_no_other_shows_their_wood(lost, instead, complete):
    frames = [instead if at in lost else frame for at, frame in enumerate(overlapping(knotty_board().pixels))]
    loaded, _ = load_side(sources(frames), SCALE.through(Optics(advance_mm=ADVANCE_MM)), 0.5)
    assert measure(loaded, 0.5).complete == complete


@given(st.sets(st.integers(0, 300), min_size=1), st.floats(0.5, 120))
def test_the_chosen_frames_show_all_that_the_frames_show(numbers, advance_mm):
    def shown(frames):
        return {mm for at in frames for mm in range(int(at * advance_mm), int(at * advance_mm) + 100)}

    assert shown(covering(sorted(numbers), advance_mm, 100)) == shown(numbers)


def test_a_known_width_calibrates_an_area_camera():
    optics = Optics(advance_mm=ADVANCE_PX * SCALE.across)
    scale = scale_from_size(sources(overlapping(knotty_board().pixels)), "y", 150, None, optics)
    assert (scale.across, scale.optics) == (pytest.approx(SCALE.across, rel=0.01), optics)


def test_a_plain_scale_is_stored_as_it_always_was():
    assert asdict(SCALE.through(Optics())) == {"x": 0.4, "y": 0.6, "length_axis": "y"}
    assert SCALE.through(Optics(mirrored=True)) != SCALE == Scale(0.4, 0.6, "y")


@pytest.mark.parametrize("share", [0.3, 0.9, 0.99])
def test_a_jpeg_whose_end_is_still_zeros_is_cut_short_and_a_padded_one_is_not(share):
    data = knotty_board().jpeg()
    assert check_image(data + bytes(2000)).format == "JPEG"
    with pytest.raises(InputError, match="cut short"):
        check_image(data[: int(share * len(data))].ljust(len(data), b"\0"))
