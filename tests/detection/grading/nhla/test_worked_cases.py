"""Both sides of every NHLA limit, worked out in inches from the published table."""

import pytest

from detection.grading import edited, grade, parse_rules
from detection.grading.nhla.yields import surface_measure

INCH = 25.4


@pytest.fixture
def board(make_board):
    """Takes inches by feet. A defect is its class, then from and to along, then from and to across, in inches."""

    def boxes(rows):
        return rows and [
            (name, (x0 + x1) / 2 * INCH, (x1 - x0) * INCH, (y1 - y0) * INCH, (y0 + y1) / 2 * INCH, *angle)
            for name, x0, x1, y0, y1, *angle in rows
        ]

    def board(inches, feet, top=(), bottom=(), both=(), **given):
        sides = {"top": boxes([*top, *both]), "bottom": None if bottom is None else boxes([*bottom, *both])}
        return make_board(width_mm=inches * INCH, length_mm=feet * 12 * INCH, **sides, **given)

    return board


@pytest.fixture
def graded(board, presets):
    return lambda *size, **given: grade(board(*size, **given), presets["nhla"])


def only_clear(*cuttings, inches, feet):
    """Stain over all but a row of cuttings, each inches by feet, with the spare length shared between them."""
    gap = 12 * (feet - sum(long for _, long in cuttings)) / max(1, len(cuttings) - 1)
    stains, x = [], 0
    for wide, long in cuttings:
        stains += [
            ("stain", x, x + long * 12, wide, inches + 1),
            ("stain", x + long * 12, x + long * 12 + gap, 0, inches),
        ]
        x += long * 12 + gap
    return [stain for stain in stains if stain[2] > stain[1]]


@pytest.mark.parametrize(
    ("inches", "feet", "measure"), [(6 + 7 / 16, 10.75, 5), (6.6, 10, 5), (6.61, 10, 6), (3, 4, 1)]
)
def test_surface_measure_takes_whole_feet_and_a_half_goes_down(board, inches, feet, measure):
    assert surface_measure(board(inches, feet)) == measure


@pytest.mark.parametrize(
    ("inches", "feet", "expected"),
    [
        (5.75, 8, "FAS"),
        (5.7, 8, "SEL"),
        (6, 7.99, "SEL"),
        (3.75, 6, "SEL"),
        (4, 8, "SEL"),
        (3.7, 6, "1C"),
        (4, 5.99, "1C"),
        (2.75, 4, "1C"),
        (2.7, 4, None),
        (3, 3.99, None),
    ],
)
def test_a_clear_board_gets_the_best_grade_for_its_size(graded, inches, feet, expected):
    assert graded(inches, feet).grade == expected


@pytest.mark.parametrize(("drying", "least_in"), [("green", 6), ("kiln_dried", 5.75), ("kiln_dried_scant", 5.5)])
def test_drying_sets_how_scant_a_board_may_be(board, presets, drying, least_in):
    rules = edited(presets["nhla"], options={"drying": drying})
    assert [grade(board(inches, 8), rules).grade for inches in (least_in, least_in - 0.05)] == ["FAS", "SEL"]


# The board, cuttings that just earn the grade, and the same with one limit just missed.
YIELDS = {
    "FAS, 10 SM": ("FAS", 8, 12, [(8, 5), (8, 5)], [(8, 5), (7.95, 5)]),
    "FAS, 5 ft": ("FAS", 8, 12, [(8, 5), (8, 5.5)], [(8, 4.99), (8, 5.5)]),
    "FAS, 4 in": ("FAS", 9, 24, [(4, 6), (9, 17.5)], [(3.95, 6), (9, 17.5)]),
    "FAS, 3 in": ("FAS", 9, 30, [(3, 7), (9, 22.5)], [(2.95, 7), (9, 22.5)]),
    "FAS, 7 ft": ("FAS", 9, 30, [(3, 7), (9, 22.5)], [(3, 6.99), (9, 22.5)]),
    "FAS, 4 cuttings": ("FAS", 12, 28, [(12, 6)] * 4, [(12, 5.5)] * 5),
    "FAS, extra cutting": ("FAS", 7, 12, [(7, 5.5), (7, 5.5)], [(7, 5.5), (7, 5.49)]),
    "FAS, no extra cutting": ("FAS", 6, 10.5, [(6, 10)], [(6, 5), (6, 5.4)]),
    "FAS, full width": ("FAS", 9, 8, [(9, 4), (9, 3.761)], [(9, 4), (9, 3.75)]),
    "SEL, SM 3": ("SEL", 5, 8, [(5, 6.601)], [(5, 6.59)]),
    "1C, 8 SM": ("1C", 6, 10, [(5, 4), (5, 4)], [(5, 4), (5, 3.99)]),
    "1C, 2 ft": ("1C", 6, 10, [(4, 2), (6, 6)], [(4, 1.99), (6, 6)]),
    "1C, 4 in": ("1C", 6, 10, [(4, 2), (6, 6)], [(3.95, 2), (6, 6)]),
    "1C, 3 ft": ("1C", 6, 10, [(3, 3), (6, 6)], [(3, 2.99), (6, 6)]),
    "1C, 3 in": ("1C", 6, 10, [(3, 3), (6, 6)], [(2.95, 3), (6, 6)]),
    "1C, extra cutting": ("1C", 6, 10, [(5, 3)] * 3, [(5, 3), (5, 3), (5, 2.99)]),
    "1C, 5 cuttings": ("1C", 15, 16, [(15, 2.2)] * 5, [(15, 2.1)] * 6),
    "1C, SM 2": ("1C", 5, 5, [(5, 3.601)], [(5, 3.59)]),
    "1C, SM 1": ("1C", 4, 4, [(4, 4)], [(4, 3.99)]),
    "2A, 6 SM": ("2A", 6, 8, [(4, 3), (4, 3)], [(4, 3), (4, 2.99)]),
    "2A, 2 ft": ("2A", 6, 8, [(3, 2), (6, 3)], [(3, 1.99), (6, 3.5)]),
    "2A, 3 in": ("2A", 6, 8, [(3, 2), (6, 3)], [(2.95, 2), (6, 3.5)]),
    "2A, extra cutting": ("2A", 6, 8, [(5, 2), (5, 2), (6, 2)], [(5, 2), (5, 2), (5.95, 2)]),
    "2A, 7 cuttings": ("2A", 12, 20, [(9, 2)] * 7, [(8, 2)] * 8),
    "2A, SM 1": ("2A", 4, 4, [(4, 2)], [(3.95, 2)]),
    "3A, 4 SM": ("3A", 6, 12, [(3, 2)] * 4, [(3, 2)] * 3),
    "3A, 2 ft": ("3A", 6, 12, [(3, 2)] * 4, [(3, 1.99), (3.5, 2), (3.5, 2), (3.5, 2)]),
}


@pytest.mark.parametrize("case", YIELDS)
def test_a_yield_is_met_exactly_and_missed_by_a_little(board, presets, case):
    expected, inches, feet, enough, short = YIELDS[case]
    rules = edited(presets["nhla"], cells={"end_not_clear": ["any"] * 6})
    stains = (only_clear(*cuttings, inches=inches, feet=feet) for cuttings in (enough, short))
    met, missed = (grade(board(inches, feet, both=each), rules) for each in stains)
    assert met.grade == expected
    assert [*rules.grades, None].index(missed.grade) > rules.grades.index(expected)


# On a board of 12 in × 12 ft, SM 12: a defect for any measurement, and the FAS limit.
FAS_LIMITS = {
    "pith": (lambda inches: [("marrow", 60, 60 + inches, 0, 0.2)], 12),
    "wane": (lambda inches: [("wane", 20, 20 + inches, 0, 0.2), ("wane", 50, 120, 11.8, 12)], 72),
    "knot": (lambda inches: [("live_knot", 70, 70 + 2 * inches - 1, 0, 1)], 4),
    "splits": (lambda inches: [("crack", 0, 12, 1, 1.1), ("crack", 0, inches - 12, 0.5, 0.6)], 24),
    "split_drift": (lambda inches: [("crack", 60, 76, 1, 1.1, 4.76 * inches)], 1),
    "end_not_clear": (lambda inches: [("stain", 144 - inches, 144, 0, 12)], 6),
    "end_unsound": (lambda inches: [("rot", 0, inches, 0, 12)], 3),
}


@pytest.mark.parametrize("rule", FAS_LIMITS)
def test_a_fas_face_may_reach_each_defect_limit_and_no_more(graded, rule):
    make, limit = FAS_LIMITS[rule]
    assert graded(12, 12, top=make(limit)).grade == "FAS"
    over = graded(12, 12, both=make(limit + 0.05))
    assert over.grade == "1C"
    assert rule in {reason.rule for reason in over.reasons}


@pytest.mark.parametrize(
    ("inches", "feet", "make", "limit", "grades"),
    [
        (6, 8, lambda inches: [("crack", 0, inches, 0, 0.1)], 12, ["FAS", "F1F"]),
        (6, 8, lambda inches: [("marrow", 0, inches, 0, 0.1)], 48, ["F1F", "2A"]),
        (12, 12, lambda inches: [("wane", 0, 12, 0, 2), ("wane", 0, 12, 14 - inches, 12)], 4, ["F1F", "1C"]),
        (12, 12, lambda inches: [("wane", 0, inches, 0, 3.5)], 72, ["F1F", "1C"]),
        (5, 12, lambda inches: [("wane", 0, 36, 0, 0.2), ("wane", 0, inches - 36, 4.8, 5)], 72, ["SEL", "1C"]),
    ],
)
def test_the_poorer_face_has_its_own_limits(graded, inches, feet, make, limit, grades):
    assert [graded(inches, feet, top=make(each)).grade for each in (limit, limit + 0.05)] == grades


@pytest.mark.parametrize(
    ("holes_in", "expected"), [([0.2] * 9, "2A"), ([0.25] * 2, "2A"), ([0.25] * 3, "3A"), ([0.5], "2A"), ([0.55], "3A")]
)
def test_a_back_may_have_a_few_small_holes(graded, holes_in, expected):
    """Each face has one cutting of 13 units, at opposite ends, and the holes are behind the middle of the top one."""
    holes = [("hole", 15 + n / 2, 15 + n / 2 + size, 2.4, 2.4 + size) for n, size in enumerate(holes_in)]
    top, bottom = [("stain", 31.2, 64, 0, 5)], [("stain", 0, 32.8, 0, 5), *holes]
    assert graded(5, 64 / 12, top=top, bottom=bottom).grade == expected


@pytest.mark.parametrize(
    ("name", "expected"), [("live_knot", "2A"), ("void", "2A"), ("rot", "3A"), ("unspecified", "3A")]
)
def test_only_a_sound_defect_may_lie_behind_a_cutting(graded, name, expected):
    verdict = graded(
        5, 64 / 12, top=[("stain", 31.2, 64, 0, 5)], bottom=[("stain", 0, 32.8, 0, 5), (name, 15, 16, 2, 3)]
    )
    assert verdict.grade == expected
    assert expected == "2A" or [(each.rule, each.side, each.defects) for each in verdict.reasons] == [
        ("sound_backs", "bottom", [1])
    ]


def test_one_2a_face_with_a_sound_back_earns_3a(board, presets, cutting_faults):
    def stained(inches, back="stain"):
        return board(6, 8, top=only_clear((4, 3), (inches, 3), inches=6, feet=8), bottom=[(back, 0, 96, 0, 6)])

    met, short, rotten = (grade(each, presets["nhla"]) for each in (stained(4), stained(3.95), stained(4, "rot")))
    assert (met.grade, short.grade, rotten.grade) == ("3A", None, None)
    assert ({cut.side for cut in met.cuttings}, cutting_faults(stained(4), met)) == ({"top"}, set())

    without_the_row = presets["nhla"].model_dump()
    del without_the_row["table"]["one_face"]
    assert grade(stained(4), parse_rules(without_the_row)).grade is None


def test_a_bark_pocket_is_held_to_the_limit_on_holes(graded):
    assert [graded(12, 12, top=[("bark_pocket", 70, 70 + long, 0, 1)]).grade for long in (7, 7.1)] == ["FAS", "F1F"]


def test_a_verdict_shows_the_cuttings_and_what_the_next_grade_lacks(graded):
    verdict = graded(6, 10, both=only_clear((5, 4), (5, 4), inches=6, feet=10))
    assert (verdict.surface_measure, verdict.units_found, verdict.units_needed) == (5, 40, 40)
    assert [(cut.side, cut.x_mm, cut.y_mm, cut.units) for cut in verdict.cuttings[:2]] == [
        ("top", (0, 1219.2), (0, 127), 20),
        ("top", (1828.8, 3048), (0, 127), 20),
    ]
    (reason,) = graded(5, 8, both=only_clear((5, 6.5), inches=5, feet=8)[1:]).reasons[-1:]
    assert reason.text.startswith("clear cuttings, 32.5 units in 1 cutting on the ")
    assert reason.text.endswith("face, 33 needed")


def test_one_face_gives_the_best_that_the_other_could_make_of_it(graded):
    verdict = graded(6, 10, top=only_clear((5, 4), (5, 4), inches=6, feet=10), bottom=None)
    assert (verdict.grade, verdict.at_best, {cut.side for cut in verdict.cuttings}) == ("F1F", True, {"top"})
    assert "sound backs" in verdict.not_checked


def test_typed_limits_are_not_checked_on_untyped_defects_and_are_on_listed_ones(graded):
    assert "wane" in graded(6, 8).not_checked
    assert graded(6, 8, top=[("wane", 0, 9, 0, 1)]).not_checked == []
    assert {"pith", "knot or hole", "splits"} <= set(graded(6, 8, top=[("unspecified", 0, 9, 0, 1)]).not_checked)


def test_an_unknown_class_is_not_clear_wood(graded):
    verdict = graded(6, 8, both=[("burn", 40, 41, 0, 6)])
    assert verdict.grade == "1C"
    assert verdict.notes == ['These rules do not know the class "burn", so it was only kept out of the cuttings.']
