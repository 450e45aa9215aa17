import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.errors import InputError
from detection.imaging.calibrate import scale_from_size
from detection.imaging.decode import decode
from detection.imaging.layout import measure, straighten
from detection.imaging.picture import side_picture
from detection.imaging.resample import load_side
from detection.synthetic import SCALE
from tests.support import empty_belt, encoded, knotty_board, sources


def layout_of(*frames):
    files = [frame if frame is None else encoded(frame) for frame in frames]
    return measure(load_side(sources(files), SCALE, 0.48)[0], 0.48)


def thirds():
    return np.array_split(knotty_board().pixels, 3)


def on_belt(colour):
    board, pixels = knotty_board(), knotty_board().pixels.copy()
    top, left = (round(mm / step) for mm, step in zip(board.origin_mm, (SCALE.y, SCALE.x), strict=True))
    belt = np.ones(pixels.shape[:2], bool)
    belt[top : top + round(800 / SCALE.y), left : left + round(150 / SCALE.x)] = False
    pixels[belt] = colour
    return pixels


@pytest.mark.parametrize(
    "colour", [(0, 0, 0), (130, 130, 130), (215, 215, 215), (255, 255, 255), (180, 90, 20), (60, 130, 40)]
)
def test_the_board_is_measured_against_any_belt(colour):
    layout = layout_of(on_belt(colour))
    assert (layout.length_mm, layout.width_mm, layout.complete) == (
        pytest.approx(800, abs=2),
        pytest.approx(150, abs=2),
        True,
    )


@pytest.mark.parametrize("gain", [0.4, 1.6])
def test_the_board_is_measured_at_other_exposures(gain):
    assert layout_of(cv2.convertScaleAbs(knotty_board().pixels, alpha=gain)).width_mm == pytest.approx(150, abs=2)


def test_wood_that_fills_the_picture_is_as_large_as_the_picture():
    layout = layout_of(knotty_board().pixels[200:1200, 80:330])
    assert (layout.length_mm, layout.width_mm) == pytest.approx((600, 100), abs=1)


def test_empty_belt_before_and_after_the_board_is_not_part_of_it():
    belt = empty_belt(columns=knotty_board().pixels.shape[1])
    layout = layout_of(belt, belt, *thirds(), belt)
    assert (layout.length_mm, layout.complete) == (pytest.approx(800, abs=2), True)


@pytest.mark.parametrize(
    ("pixels", "reason"),
    [
        (empty_belt(), "No board found"),
        (empty_belt() + np.uint8([2, 12, 26]), "No board found"),
        (empty_belt()[..., ::-1].astype(np.uint16) * 128, "No board found"),
        (np.full((300, 400, 3), (200, 255, 255), np.uint8), "Unusable image: it is blown out"),
        (empty_belt() + 170, "No board found"),
        (np.full((300, 400, 3), 128, np.uint8), "No board found"),
        (np.zeros((300, 400, 3), np.uint8), "Unusable image: it is black"),
        (np.full((300, 400, 3), 255, np.uint8), "Unusable image: it is blown out"),
        (np.zeros((1, 1, 3), np.uint8), "Unusable image"),
    ],
)
def test_a_picture_without_wood_is_never_a_board(pixels, reason):
    with pytest.raises(InputError, match=reason):
        layout_of(pixels)


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("shade", [None, 0, 9, 245, 255, (200, 255, 255)])
def test_a_missing_black_or_white_frame_leaves_the_side_incomplete(position, shade):
    frames = thirds()
    frames[position] = None if shade is None else np.full_like(frames[position], shade)
    layout = layout_of(*frames)
    assert not layout.complete
    assert position != 1 or layout.length_mm == pytest.approx(800, abs=2)


def test_steps_at_seams_and_narrower_frames_do_not_move_defects(detector):
    first, second, third = thirds()
    frames = [first, second[:, 9:], np.pad(third, ((0, 0), (14, 0), (0, 0)), "edge")]
    side = detector.on_side(sources(map(encoded, frames)), SCALE)
    assert side.defects.centre_mm == pytest.approx(knotty_board().defects.centre_mm, abs=2)


def straightened(pixels, seams):
    frames = load_side(sources(map(encoded, np.split(pixels, seams))), SCALE, 0.48)[0]
    return straighten(frames, measure(frames, 0.48), 0.48).astype(int)


@pytest.mark.parametrize("seams", [[333, 700], [101, 102, 699, 1001], range(53, 1300, 53)])
def test_other_seams_give_the_same_picture_even_of_a_board_that_steps_inside_a_frame(seams):
    pixels = knotty_board().pixels.copy()
    pixels[700:] = np.roll(pixels[700:], 5, axis=1)
    difference = np.abs(straightened(pixels, seams) - straightened(pixels, []))
    assert difference.mean() < 0.2


@settings(max_examples=25)
@given(st.lists(st.integers(1, 1300), unique=True, max_size=12), st.integers(0, 1290))
def test_any_seams_leave_the_boards_size_and_no_gap_in_it(seams, tiny_from):
    seams = sorted({*seams, *range(tiny_from + 1, tiny_from + 4)})
    layout, uncut = layout_of(*np.split(knotty_board().pixels, seams)), layout_of(knotty_board().pixels)
    assert (layout.length_mm, layout.width_mm) == pytest.approx((uncut.length_mm, uncut.width_mm), abs=1)
    starts, ends = zip(*(stretch.x_mm for stretch in layout.stretches), strict=True)
    assert [*starts, layout.length_mm] == pytest.approx([0, *ends], abs=0.06)


def test_a_step_inside_a_frame_is_taken_out():
    pixels = knotty_board().pixels.copy()
    pixels[700:] = np.roll(pixels[700:], 6, axis=1)
    difference = np.abs(straightened(pixels, []) - straightened(knotty_board().pixels, [])).mean((0, 2))
    assert (difference > 2).sum() <= 2


def test_a_board_that_lies_askew_is_measured_in_its_own_frame(detector):
    pixels = knotty_board().pixels
    size = (pixels.shape[1] + 120, len(pixels))
    askew = cv2.warpAffine(pixels, np.array([[1, 0.07, 0], [0, 1, 0]]), size, borderMode=cv2.BORDER_REPLICATE)
    side = detector.on_side(sources([encoded(askew)]), SCALE)
    assert side.layout.width_mm == pytest.approx(150, abs=2)
    assert side.defects.centre_mm == pytest.approx(knotty_board().defects.centre_mm, abs=3)


def test_the_scale_follows_from_the_boards_width_and_length():
    scale = scale_from_size(sources(knotty_board().frames()), "y", 150, 800)
    assert (scale.x, scale.y) == pytest.approx((SCALE.x, SCALE.y), rel=0.01)


def test_the_scale_follows_from_the_width_when_pixels_are_square():
    square = cv2.transpose(cv2.resize(knotty_board().pixels, None, fx=1, fy=SCALE.y / SCALE.x))
    scale = scale_from_size(sources([encoded(square)]), "x", 150, None)
    assert (scale.x, scale.y) == pytest.approx((SCALE.x, SCALE.x), rel=0.01)


def test_the_picture_is_in_true_proportion_and_not_mirrored():
    frames = knotty_board().frames()
    picture = decode(side_picture(sources(frames), SCALE, measure(load_side(sources(frames), SCALE, 0.48)[0], 0.48)))
    assert picture.shape[1] / picture.shape[0] == pytest.approx(800 / 150, rel=0.02)
    darkest = cv2.minMaxLoc(cv2.blur(picture[..., 1], (40, 40)))[2]
    assert np.multiply(darkest, 800 / picture.shape[1]) == pytest.approx([200, 150 - 50], abs=10)


def test_a_known_length_gives_no_scale_for_a_side_that_lacks_a_frame():
    with pytest.raises(InputError, match="known length"):
        scale_from_size(sources([None, *knotty_board().frames()[1:]]), "y", 150, 800)
