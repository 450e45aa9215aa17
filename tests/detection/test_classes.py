import pytest

from detection.board import Board
from detection.classes import class_id, describe
from detection.derived import derive
from detection.grading import grade, load_rules
from tests.support import boxes

PAPERS = {
    "Dry knot": "dead_knot",
    "sound_knots": "live_knot",
    "Edge-Knot": "edge_knot",
    "small knot": "small_knot",
    "split": "crack",
    "wavy defect": "wave",
    "Crack": "crack",
    "Dead_Knot": "dead_knot",
    "Live_Knot": "live_knot",
    "knot with crack": "knot_with_crack",
}


@pytest.mark.parametrize(("spelling", "name"), PAPERS.items())
def test_both_papers_classes_are_in_the_catalogue_and_known_to_the_presets(spelling, name):
    assert class_id(spelling) == name
    assert describe(name).knot == ("knot" in name)
    assert all(name in load_rules(preset).classes for preset in ("en-1611-1", "en-1611-1-g4", "gost-8486"))


def test_an_edge_knot_is_of_unknown_soundness_and_so_is_graded_as_dead():
    def graded(name):
        return grade(Board("B", 3000, 150, {"top": boxes((name, 500, 20, 33, 33, 0))}), load_rules("en-1611-1")).grade

    assert graded("edge_knot") == graded("dead_knot") != graded("live_knot")


@pytest.mark.parametrize(
    ("row", "kinds"),
    [
        (("live_knot", 500, 75, 20, 20, 0), []),
        (("live_knot", 500, 13, 20, 20, 45), ["edge_knot"]),
        (("live_knot", 500, 14, 20, 20, 45), []),
        (("dead_knot", 500, 130, 40, 10, 90), ["edge_knot"]),
        (("dead_knot", 500, 130, 40, 10, 0), []),
        (("dead_knot", 500, 75, 12, 8, 0), ["small_knot"]),
        (("dead_knot", 500, 149, 6, 6, 0), ["edge_knot", "small_knot"]),
        (("resin", 500, 1, 6, 2, 0), []),
    ],
)
def test_edge_and_small_follow_from_a_knots_position_and_size(row, kinds):
    assert [name for name, holds in derive(boxes(row), "top", 150, []).items() if holds[0]] == kinds


def test_nothing_is_derived_that_the_model_finds_itself_and_a_narrow_side_has_no_edge_knots():
    derived = derive(boxes(("dead_knot", 500, 2, 6, 6, 0)), "left", 25, ["small_knot"])
    assert not any(holds.any() for holds in derived.values())
