import pytest

from detection.grading import doubts, grade


@pytest.fixture
def doubted(make_board, presets):
    def doubted(preset="en-1611-1", **given):
        board = make_board(**given)
        return doubts(board, presets[preset], grade(board, presets[preset]))

    return doubted


@pytest.mark.parametrize(("size_mm", "grades"), [(23.9, []), (24.5, ["2"]), (25.5, ["1"]), (26.2, []), (30, [])])
def test_a_knot_within_a_millimetre_of_its_limit_is_borderline_from_either_side(doubted, size_mm, grades):
    assert [doubt.grade for doubt in doubted(top=[("dead_knot", 900, size_mm, size_mm)])] == grades


def test_a_doubt_names_its_defect_among_many(doubted):
    small = [("live_knot", x_mm, 6, 6) for x_mm in range(100, 4700, 100)]
    (doubt,) = doubted(bottom=[*small, ("dead_knot", 950, 25, 25), *small])
    assert (doubt.side, doubt.defects) == ("bottom", [len(small)])
    assert doubt.text == "the dead knot of 25 × 25 mm at 950 mm is near a limit; if slightly larger, grade 2"


@pytest.mark.parametrize(("confidence", "grades"), [(0.3, ["0"]), (0.5, []), (1, [])])
def test_a_grade_that_hangs_on_a_doubtful_detection_is_borderline(doubted, confidence, grades):
    assert [doubt.grade for doubt in doubted(top=[("marrow", 900, 200, 5, 75, 0, confidence)])] == grades


def test_a_doubtful_live_or_dead_call_is_tried_both_ways(doubted):
    (doubt,) = doubted(top=[("live_knot", 900, 20, 20, 75, 0, 0.4)])
    assert doubt.text.endswith("is a doubtful call; as a dead knot, grade 1")
    assert [doubt.grade for doubt in doubted(top=[("dead_knot", 900, 30, 30, 75, 0, 0.4)])] == ["0", "1"]


def test_nothing_is_borderline_when_another_defect_holds_the_grade_down(doubted):
    assert doubted(top=[("dead_knot", 900, 25.5, 25.5, 75, 0, 0.3)], bottom=[("dead_knot", 900, 30, 30)]) == []


def test_a_board_can_be_on_the_border_of_having_a_grade(doubted):
    assert [doubt.grade for doubt in doubted("gost-8486", top=[("dead_knot", 900, 74, 74)])] == [None]
    assert [doubt.grade for doubt in doubted("gost-8486", top=[("dead_knot", 900, 76, 76)])] == ["4"]
    assert doubted(top=None, bottom=None) == []


def test_a_doubtful_defect_that_spoils_the_cuttings_is_named(doubted):
    knots = [("live_knot", 1200, 20, 20, 75, 0, 0.3), ("live_knot", 2420, 20, 20, 75, 0, 0.3)]
    (doubt,) = doubted("nhla", length_mm=2440, top=knots)
    assert (doubt.defects, doubt.grade) == ([0], "FAS")
