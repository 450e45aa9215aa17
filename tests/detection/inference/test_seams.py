import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.seams import BOARDS, count, whole_board
from detection.inference.link import link_pieces
from detection.inference.suppress import suppress
from detection.inference.windows import OVERLAP_PX, STRIDE_PX, Candidates, window_starts
from detection.synthetic import SCALE, Wood, generate
from tests.support import board_with, boxes, sources


@given(st.integers(1, 50_000))
def test_windows_cover_any_length_with_overlap(length):
    starts, size = window_starts(length)
    assert starts[0] == 0 and length <= starts[-1] + size < length + STRIDE_PX
    assert all(0 < step <= size - OVERLAP_PX and step % STRIDE_PX == 0 for step in np.diff(starts))


@pytest.mark.parametrize("x", range(130, 300, 17))
def test_a_large_knot_comes_out_once_and_whole_wherever_seams_and_windows_fall(detector, x):
    found = detector.on_side(sources(board_with(("dead_knot", x, 75, 46, 40, 0)).frames(100)), SCALE).defects
    assert found.centre_mm.tolist() == [pytest.approx([x, 75], abs=3)]
    uncut = detector.on_side(sources([board_with(("dead_knot", 65, 75, 46, 40, 0), length_mm=130).jpeg()]), SCALE)
    assert 46 * 0.9 < found.length_mm[0] == pytest.approx(uncut.defects.length_mm.max(), rel=0.1)


@pytest.mark.parametrize("x", [330, 400, 470])
def test_a_crack_across_three_frames_is_one_defect_of_its_full_length(detector, x):
    found = detector.on_side(sources(board_with(("crack", x, 70, 450, 3, 1)).frames(154)), SCALE).defects
    assert found.classes.tolist() == ["crack"]
    assert found.length_mm[0] == pytest.approx(450, rel=0.1)


def test_cutting_a_board_into_other_frames_finds_the_same_defects(detector):
    board = generate(5, Wood(3000, knots_per_m=8))
    counts = [len(detector.on_side(sources(board.frames(mm)), SCALE).defects) for mm in (97, 154, 333, 4000)]
    assert min(counts) >= 15 and max(counts) - min(counts) <= 1


@pytest.mark.realdata
@pytest.mark.parametrize("name", BOARDS)
def test_cutting_a_real_board_elsewhere_changes_its_count_by_under_three_in_a_hundred(detector, name):
    board = whole_board(name)
    first, *others = (count(detector, board, BOARDS[name], offset, ".bmp") for offset in (0, 37, 256, 377))
    assert first > 40 and others == pytest.approx([first] * 3, rel=0.03)


@pytest.mark.parametrize(
    ("other", "lengths"),
    [
        (("crack", 180, 50, 100, 2, 0), [180]),
        (("crack", 202, 50, 100, 2, 0), [202]),
        (("crack", 220, 50, 100, 2, 0), [100, 100]),
        (("crack", 180, 56, 100, 2, 0), [100, 100]),
        (("crack", 100, 50, 100, 2, 25), [100, 100]),
        (("resin", 180, 50, 100, 2, 0), [100, 100]),
    ],
)
def test_only_pieces_of_one_class_that_meet_on_one_line_are_linked(other, lengths):
    assert link_pieces(boxes(("crack", 100, 50, 100, 2, 0), other)).length_mm == pytest.approx(lengths)


def suppressed(detector, *rows):
    """From rows of class, centre x, centre y, length, width, degrees and score."""
    classes = np.array([detector.card.classes.index(row[0]) for row in rows])
    shapes, scores = boxes(*rows).boxes_mm, np.array([row[6] for row in rows])
    card = detector.card.model_copy(
        update={"thresholds": dict.fromkeys(detector.card.classes, 0.2) | {"dead_knot": 0.5}}
    )
    found = suppress(Candidates(shapes, classes, scores, np.zeros(len(rows), int)), card)
    return sorted(found.classes[found.confidence >= [card.thresholds[name] for name in found.classes]])


def test_two_thin_cracks_that_cross_are_both_kept(detector):
    assert (
        suppressed(detector, ("crack", 100, 50, 200, 3, 8, 0.8), ("crack", 100, 50, 200, 3, -8, 0.7)) == ["crack"] * 2
    )


@pytest.mark.parametrize(("dead_score", "kept"), [(0.9, "dead_knot"), (0.45, "live_knot")])
def test_a_knot_read_as_two_classes_is_reported_once_and_never_lost(detector, dead_score, kept):
    rows = ("dead_knot", 50, 50, 30, 28, 0, dead_score), ("live_knot", 51, 50, 30, 28, 0, 0.4)
    assert suppressed(detector, *rows) == [kept]
