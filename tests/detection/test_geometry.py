import json

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from detection.board import Board, board_line, read_board_line
from detection.classes import class_id
from detection.geometry import Defects, angle_error_deg, pair_ious, smallest_rectangles
from tests.support import boxes

positions, sizes, angles = st.floats(-5000, 5000), st.floats(0.5, 500), st.floats(-360, 360)


def test_no_defects_have_no_measurements():
    assert Defects.of().length_mm.shape == (0,)
    assert Defects.joined([]).extent_mm.shape == (0, 2)


@pytest.mark.parametrize(("first", "second", "error"), [(179, 1, 2), (0, 90, 90), (10, 190, 0), (45, 30, 15)])
def test_angle_error_is_taken_modulo_180(first, second, error):
    assert angle_error_deg(first, second) == pytest.approx(error)


def test_swapping_the_sides_and_turning_a_quarter_is_the_same_box():
    first, second = boxes(("crack", 0, 0, 40, 10, 156), ("crack", 0, 0, 10, 40, 66)).angle_deg
    assert angle_error_deg(first, second) == pytest.approx(0, abs=1e-5)


def test_a_square_overlaps_itself_turned_by_45_degrees_by_0_707():
    corners = boxes(("knot", 0, 0, 10, 10, 0), ("knot", 0, 0, 10, 10, 45)).corners_mm
    assert pair_ious(corners[:1], corners[1:]) == pytest.approx(0.5**0.5)


@given(
    st.lists(
        st.tuples(*[st.integers(0, 8)] * 4, st.sampled_from([0, 90, 180, 45, 1e-9]) | angles), min_size=2, max_size=2
    )
)
def test_overlap_is_shapelys_also_for_shared_edges_and_flat_boxes(rows):
    corners = boxes(*(("crack", *row) for row in rows)).corners_mm
    first, second = (shapely.MultiPoint(each).convex_hull for each in corners)
    shared = shapely.intersection(first, second, grid_size=1e-9).area if first.area * second.area > 1e-6 else 0
    expected = shared / max(first.area + second.area - shared, 1e-6)
    assert pair_ious(corners[:1], corners[1:]) == pytest.approx(expected, abs=1e-6)


@given(positions, positions, sizes, st.floats(1.01, 50), angles)
def test_a_box_gives_back_what_it_was_made_from(x, y, width, ratio, degrees):
    made = boxes(("crack", x, y, width * ratio, width, degrees))
    for defect in (made, made.moved(smallest_rectangles(made.corners_mm))):
        assert defect.boxes_mm[0, :4] == pytest.approx([x, y, width * ratio, width], abs=1e-3)
        assert angle_error_deg(defect.angle_deg, degrees) < 1e-2


@given(sizes, angles)
def test_a_round_knot_reaches_its_diameter_however_its_box_is_turned(diameter, degrees):
    assert boxes(("live_knot", 0, 0, diameter, diameter, degrees)).extent_mm[0] == pytest.approx([diameter] * 2)


def test_a_line_and_a_point_are_boxes_without_width():
    flat = Defects.of(["crack"] * 2, smallest_rectangles([[(0, 0), (3, 4), (6, 8)], [(1, 1)] * 3]))
    assert (flat.length_mm.tolist(), flat.width_mm.tolist()) == ([10, 0], [0, 0])


@given(positions, positions, sizes, sizes, angles)
def test_a_board_line_reads_back_as_the_same_board(x, y, length, width, degrees):
    board = Board("дошка", 4000, 150, {"top": boxes(("resin", x, y, length, width, degrees)), "left": boxes()}, 25)
    again = read_board_line(json.dumps(board_line(board)))
    assert (again.id, again.thickness_mm, list(again.sides)) == ("дошка", 25, ["top", "left"])
    assert np.allclose(again.sides["top"].length_mm, max(length, width), atol=0.05)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Live_Knot", "live_knot"), ("sound knot", "live_knot"), ("split", "crack"), ("Knot_missing", "missing_knot")],
)
def test_other_spellings_name_the_same_class(name, expected):
    assert class_id(name) == expected
