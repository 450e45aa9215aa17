from dataclasses import replace

import cv2
import numpy as np
import pytest

from detection.board import USUALLY_CHECKED
from detection.classes import CATALOGUE
from detection.geometry import Defects, box_corners
from detection.synthetic import Wood, generate

CLEAR = Wood(length_mm=600, knots_per_m=0, cracks_per_m=0, resin_per_m=0, pith_chance=0)
ROUGH = Wood(length_mm=1200, knots_per_m=8, cracks_per_m=1, resin_per_m=2, pith_chance=0.5)


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def grey_inside(board, box_mm):
    points_px = ((box_corners(box_mm)[0] + board.origin_mm) / [board.scale.along, board.scale.across])[:, ::-1]
    mask = cv2.fillConvexPoly(np.zeros(board.pixels.shape[:2], np.uint8), points_px.astype(np.int32), 1)
    return board.pixels[mask > 0].mean(1)


def test_a_seed_always_gives_the_same_board_and_another_seed_does_not():
    first, again, other = (generate(seed, ROUGH) for seed in (1, 1, 2))
    assert first.jpeg() == again.jpeg() != other.jpeg()
    assert np.array_equal(first.defects.corners_mm, again.defects.corners_mm)


def test_with_every_rate_at_zero_the_board_is_clear():
    assert len(generate(0, CLEAR).defects) == 0


@pytest.mark.parametrize(("length_mm", "width_mm"), [(20, 20), (600, 150), (1000, 45)])
def test_the_wood_lies_at_the_origin_with_belt_all_round(length_mm, width_mm):
    board = generate(3, replace(CLEAR, length_mm=length_mm, width_mm=width_mm))
    left, top, columns, rows = cv2.boundingRect((board.pixels[..., 2] > 60).astype(np.uint8))
    mm_per_px = np.array([board.scale.along, board.scale.across])
    assert [top, left] * mm_per_px == pytest.approx(board.origin_mm, abs=0.6)
    assert [rows, columns] * mm_per_px == pytest.approx([length_mm, width_mm], abs=1)
    assert 20 <= board.origin_mm[0] <= 40
    assert 20 <= (len(board.pixels) - top - rows) * board.scale.along <= 40
    assert 0 < left < left + columns < board.pixels.shape[1]


@pytest.mark.parametrize("frame_mm", [100, 300, 5000])
def test_frames_rejoin_to_the_whole_side(frame_mm):
    board = generate(4, ROUGH)
    frames = [decoded(frame) for frame in board.frames(frame_mm)]
    assert all(len(frame) == round(frame_mm / board.scale.along) for frame in frames[:-1])
    for picture in (np.concatenate(frames), decoded(board.jpeg())):
        assert picture.shape == board.pixels.shape
        assert cv2.absdiff(picture, board.pixels).mean() < 3


def test_a_sliver_left_over_joins_the_last_frame():
    board = generate(4, CLEAR)
    (frame,) = board.frames((len(board.pixels) - 2) * board.scale.along)
    assert decoded(frame).shape == board.pixels.shape


@pytest.mark.parametrize("seed", range(4))
def test_labels_lie_on_the_board_and_on_darker_pixels(seed):
    board = generate(seed, ROUGH)
    corners_mm = board.defects.corners_mm
    assert corners_mm.min() >= 0
    assert (corners_mm <= [board.length_mm, board.width_mm]).all()
    for box_mm in board.defects.boxes_mm:
        around = np.median(grey_inside(board, np.add(box_mm, [0, 0, 20, 20, 0])))
        assert np.percentile(grey_inside(board, box_mm), 5) < 0.8 * around


@pytest.mark.parametrize("name", [*sorted(USUALLY_CHECKED), "blue_stain", "knot"])
def test_an_extra_defect_is_painted_and_labelled_where_it_is_given(name):
    box_mm = [300, 40, 30, 20, 1] if CATALOGUE[name].knot else [300, 40, 450, 4, 0.02]
    board = generate(5, CLEAR, Defects.of([name], box_corners(box_mm)))
    assert board.defects.classes.tolist() == [name]
    assert board.defects.boxes_mm[0] == pytest.approx(box_mm)
    painted, clear = (np.percentile(grey_inside(side, box_mm), 5) for side in (board, generate(5, CLEAR)))
    assert painted < 0.9 * clear


def test_a_knot_that_overhangs_the_edge_leaves_the_belt_alone():
    board, clear = generate(6, CLEAR, Defects.of(["live_knot"], box_corners([300, 0, 30, 30, 0]))), generate(6, CLEAR)
    left = round(board.origin_mm[1] / board.scale.across)
    assert np.array_equal(board.pixels[:, :left], clear.pixels[:, :left])
    assert not np.array_equal(board.pixels, clear.pixels)


def test_knots_come_at_about_the_rate_size_and_share_asked_for():
    wood = replace(CLEAR, length_mm=3000, knots_per_m=6, knot_size_mm=22, dead_share=0.6)
    knots = Defects.joined([generate(seed, wood).defects for seed in range(8)])
    assert len(knots) / 24 == pytest.approx(6, rel=0.2)
    assert np.median(knots.length_mm) == pytest.approx(22, rel=0.15)
    assert np.isin(knots.classes, ["dead_knot", "missing_knot"]).mean() == pytest.approx(0.6, abs=0.12)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Wood(width_mm=0), "at least 20 mm"),
        (lambda: Wood(knots_per_m=-1), "negative"),
        (lambda: generate(0, CLEAR).frames(0), "A frame must be"),
        (lambda: generate(0, CLEAR, Defects.of(["wane"], box_corners([50, 50, 9, 9, 0]))), "Cannot paint 'wane'"),
    ],
)
def test_impossible_requests_are_refused(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
