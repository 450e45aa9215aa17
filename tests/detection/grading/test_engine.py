import pytest

from detection.grading import Reason, RuleSet, grade

GRADE_2_KNOT = ("dead_knot", 900, 34, 34)


@pytest.fixture
def en(presets):
    return presets["en-1611-1"]


def edited(rules, **changes):
    return RuleSet.model_validate(rules.model_dump(mode="json") | changes)


def texts(board, rules):
    return [reason.text for reason in grade(board, rules).reasons]


def test_a_clear_board_gets_the_best_grade_with_nothing_to_explain(make_board, en):
    verdict = grade(make_board(), en)
    assert (verdict.grade, verdict.at_best, verdict.below_lowest) == ("0", False, False)
    assert verdict.reasons == verdict.notes == []


def test_a_reason_names_the_rule_and_every_defect_that_breaks_it_largest_first(make_board, en):
    board = make_board(bottom=[("live_knot", 100, 30, 30), ("dead_knot", 3000, 26, 26), GRADE_2_KNOT])
    assert grade(board, en).reasons == [
        Reason(
            rule="dead_knot",
            label="dead knot",
            grade="1",
            side="bottom",
            measured=34,
            limit=25,
            unit="mm",
            unconfirmed=False,
            defects=[2, 1],
            text="dead knot, 34 mm, limit 25 mm",
        )
    ]


def test_reasons_from_all_sides_come_worst_first(make_board, en):
    board = make_board(top=[("live_knot", 100, 36, 36), ("missing_knot", 3000, 6, 6)], bottom=[GRADE_2_KNOT])
    assert texts(board, en) == [
        "unsound or loose knot, 6 mm, none allowed",
        "dead knot, 34 mm, limit 25 mm",
        "sound knot, 36 mm, limit 35 mm",
    ]


@pytest.mark.parametrize(("knot_size", "size_mm"), [("mean", 120), ("long", 160), ("across", 105.8)])
def test_the_rule_set_says_how_a_knot_is_measured(make_board, en, knot_size, size_mm):
    board = make_board(top=[("live_knot", 900, 160, 80, 75, 30)])
    assert grade(board, edited(en, knot_size=knot_size)).reasons[0].measured == size_mm


def test_float_noise_does_not_break_a_limit(make_board, en):
    boards = [make_board(top=[("dead_knot", 1234.567, 25, 25, 75, angle_deg)]) for angle_deg in range(0, 180, 7)]
    assert {grade(board, en).grade for board in boards} == {"1"}


def test_none_is_broken_by_a_defect_that_rounds_to_nothing(make_board, en):
    assert grade(make_board(top=[("quartzity", 900, 5, 0)]), en).grade == "1"


def test_the_worst_metre_slides_and_names_its_knots(make_board, en):
    board = make_board(top=[("live_knot", x_mm, 12, 12) for x_mm in (1900, 100, 2100, 2899.9)])
    (reason,) = grade(board, en).reasons
    assert (reason.text, reason.defects) == ("knots, 3 in the worst metre, limit 2", [0, 2, 3])


def test_knots_a_whole_metre_apart_are_in_different_metres(make_board, en):
    assert grade(make_board(top=[("live_knot", x_mm, 12, 12) for x_mm in range(100, 4800, 500)]), en).grade == "0"


def test_pocket_lengths_add_up_within_a_metre(make_board, en):
    board = make_board(top=[("resin", x_mm, 40, 4) for x_mm in (500, 1400, 3000)])
    assert texts(board, en) == ["resin pockets, 80 mm in the worst metre, limit 75 mm"]


def test_cracks_side_by_side_count_once(make_board, en):
    board = make_board(top=[("crack", 1000, 400, 2, 20), ("crack", 1100, 400, 2, 90), ("crack", 1000, 50, 2)])
    assert texts(board, en) == ["face cracks, 500 mm of the length, limit 480 mm"]


def test_overlapping_areas_count_once_and_only_on_the_wood(make_board, en):
    board = make_board(top=[("quartzity", 0, 960, 200), ("quartzity", 480, 480, 150)])
    assert texts(board, en) == ["compression wood, 15% of the surface, limit 10%"]


@pytest.mark.parametrize(("x_mm", "expected"), [(110, "2"), (110.1, "0"), (4689.9, "0"), (4690, "2"), (50, "0")])
def test_a_crack_is_an_end_split_within_the_end_zone_and_only_on_the_wood(make_board, en, x_mm, expected):
    assert grade(make_board(top=[("crack", x_mm, 200, 2)]), en).grade == expected


@pytest.mark.parametrize(
    ("top", "bottom", "worse_face", "lenient"),
    [
        ([], [GRADE_2_KNOT], "2", "1"),
        ([GRADE_2_KNOT], [], "2", "1"),
        ([GRADE_2_KNOT], [GRADE_2_KNOT], "2", "2"),
        ([GRADE_2_KNOT], None, "2", "1"),
    ],
)
def test_the_rule_set_says_how_faces_combine(make_board, en, top, bottom, worse_face, lenient):
    board = make_board(top=top, bottom=bottom)
    assert grade(board, en).grade == worse_face
    assert grade(board, edited(en, combine_sides="back_one_grade_lower")).grade == lenient


def test_a_lenient_back_is_explained_by_the_limit_it_had_to_meet(make_board, en):
    (reason,) = grade(make_board(top=[GRADE_2_KNOT]), edited(en, combine_sides="back_one_grade_lower")).reasons
    assert (reason.grade, reason.text) == ("0", "dead knot, 34 mm, limit 25 mm")


def test_an_edge_gets_no_leniency(make_board, presets):
    rules = edited(presets["en-1611-1-g4"], combine_sides="back_one_grade_lower")
    assert grade(make_board(left=[("dead_knot", 900, 22, 22)]), rules).grade == "2"


@pytest.mark.parametrize(
    ("given", "notes"),
    [
        ({"left": None, "right": [GRADE_2_KNOT], "incomplete_sides": {"right"}}, []),
        ({"bottom": None}, ["The bottom face was not scanned, so the board may be worse."]),
        ({"incomplete_sides": {"top"}}, ["The top face was only partly scanned, so the board may be worse."]),
    ],
)
def test_a_grade_is_at_best_when_a_side_that_the_rules_grade_was_not_all_seen(make_board, en, given, notes):
    verdict = grade(make_board(**given), en)
    assert (verdict.grade, verdict.at_best, verdict.notes) == ("0", bool(notes), notes)


def test_edges_alone_get_no_grade_from_rules_for_faces(make_board, en):
    verdict = grade(make_board(top=None, bottom=None), en)
    assert (verdict.grade, verdict.below_lowest, verdict.reasons) == (None, False, [])
    assert "sound knot" in verdict.not_checked
    assert verdict.notes[0].startswith("There is no grade")


def test_a_board_below_the_lowest_grade_says_what_kept_it_from_that_grade(make_board, presets):
    verdict = grade(make_board(top=[("dead_knot", 900, 80, 80)]), presets["gost-8486"])
    assert (verdict.grade, verdict.below_lowest) == (None, True)
    assert [(reason.grade, reason.text) for reason in verdict.reasons] == [("4", "dead knot, 80 mm, limit 75 mm")]


def test_what_the_model_cannot_see_is_not_checked(make_board, en):
    unseen = ["encased knot", "bark pockets", "wane", "stain", "rot", "insect damage"]
    assert grade(make_board(), en).not_checked == unseen
    assert grade(make_board(checked_classes=frozenset(en.classes)), en).not_checked == []


def test_a_defect_of_an_unchecked_class_still_counts(make_board, en):
    verdict = grade(make_board(top=[("blue_stain", 900, 300, 50)]), en)
    assert verdict.grade == "2"
    assert "stain" in verdict.not_checked


def test_edge_limits_are_not_checked_without_edges(make_board, presets):
    verdict = grade(make_board(left=None, right=None), presets["en-1611-1-g4"])
    assert verdict.at_best
    assert {"sound edge knot", "dead edge knot", "edge knots"} <= set(verdict.not_checked)


def test_without_a_thickness_edge_knots_are_counted_but_not_sized(make_board, presets):
    board = make_board(thickness_mm=None, left=[("dead_knot", x_mm, 40, 40) for x_mm in (900, 1000)])
    verdict = grade(board, presets["en-1611-1-g4"])
    assert verdict.grade == "1"
    assert {"dead edge knot", "edge knots"} & set(verdict.not_checked) == {"dead edge knot"}
    assert verdict.notes == ["The thickness is not known, so the limits that depend on it were not checked."]


def test_an_unknown_class_is_noted_and_an_ignored_one_is_not(make_board, en):
    verdict = grade(make_board(top=[("burn_mark", 900, 90, 90), ("wave", 2000, 90, 90)]), en)
    assert verdict.grade == "0"
    assert verdict.notes == ['These rules do not know the class "burn mark", so it did not affect the grade.']


def test_a_mill_can_count_a_class_as_another_type(make_board, en):
    board = make_board(top=[("knot_with_crack", 900, 34, 34)])
    assert grade(board, edited(en, classes={"Cracked knot": "sound"})).grade == "1"


@pytest.mark.parametrize(
    ("top", "bottom", "visible", "better"),
    [
        ([], [GRADE_2_KNOT], "Circle", "Circle"),
        ([GRADE_2_KNOT], [], "Square", "Circle"),
        ([GRADE_2_KNOT], None, "Square", "Square"),
        (None, [GRADE_2_KNOT], "Square", "Square"),
    ],
)
def test_flooring_is_graded_in_full_by_the_one_face_that_shows(make_board, presets, top, bottom, visible, better):
    board, oak = make_board(top=top, bottom=bottom), presets["oak-en-13226"]
    verdicts = grade(board, oak), grade(board, edited(oak, combine_sides="better_face"))
    assert [(verdict.grade, verdict.at_best) for verdict in verdicts] == [(visible, False), (better, False)]
