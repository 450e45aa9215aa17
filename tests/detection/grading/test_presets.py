"""Both sides of every limit, worked out for a 4800 × 150 mm board from the published tables, not from the YAML."""

import pytest

from detection.grading import PRESETS, dump_rules, grade, parse_rules, read_rules


def knot(*names):
    return [lambda mm, name=name: [(name, 2000, mm, mm)] for name in names]


def count(*names, size_mm=80):
    return [lambda n, name=name: [(name, 2000 + 90 * i, size_mm, size_mm) for i in range(n)] for name in names]


def along(name):
    return [lambda mm: [(name, 2400, mm, 2)]]


def area(name):
    return [lambda percent: [(name, 2400, 48 * percent, 150)]]


POOR = ("encased_knot", "unsound_knot", "missing_knot")
DEAD = ("dead_knot", "knot_with_crack", "knot")
ROTTEN = ("unsound_knot", "missing_knot")
KNOTS = ("live_knot", *DEAD, *POOR)

# Criterion: ways to make a given measurement, and its limit in each grade.
EN_FACES = {
    "sound_knot": (knot("live_knot"), "25? 35 50? 65? any"),
    "dead_knot": (knot(*DEAD), "15? 25 35? 65? any"),
    "encased_knot": (knot("encased_knot"), "none? 15 30? 55? any"),
    "unsound_knot": (knot(*ROTTEN), "none? none 30? 55? any"),
    "knot_count": (count(*KNOTS), "2? 4 6? any any"),
    "poor_knot_count": (count(*POOR), "0? 1? 2? 5? any"),
    "resin_count": (count("resin"), "2? 4 4? 4? any"),
    "resin_total": (along("resin"), "75? 100 200? 300? any"),
    "bark_count": (count("bark_pocket"), "none? 2 2? 4? any"),
    "bark_total": (along("bark_pocket"), "none? 100 200? 300? any"),
    "cracks": (along("crack"), "480? 1200 2400? 3600? any"),
    "end_split": ([lambda mm: [("crack", mm / 2, mm, 2)]], "150? 150 225? 300? any"),
    "pith": (along("marrow"), "none? any any any any"),
    "compression_wood": (area("quartzity"), "none? 10 30? 50? any"),
    "wane_width": ([lambda mm: [("wane", 2400, 500, mm, mm / 2)]], "3? 5 10? 20? any"),
    "wane_length": (along("wane"), "960? 960 1440? 2400? any"),
    "stain": (area("blue_stain"), "none? none any any any"),
    "rot": (area("rot"), "none? none any any any"),
    "insect_damage": (area("insect_damage"), "none? none any any any"),
}
EN_EDGES_30_MM = {
    "sound_edge_knot": (knot("live_knot"), "15? 27 30? 30? any"),
    "dead_edge_knot": (knot(*DEAD, *POOR), "9.9? 20.1 22.5? 30? any"),
    "edge_knot_count": (count(*KNOTS), "1? 2 4? any any"),
}
GOST_FACES = {
    "sound_knot": (knot("live_knot"), "30 37.5 49.5 75 any"),
    "knot_count": (count(*KNOTS), "2 3 4 4 any"),
    "dead_knot": (knot(*DEAD, "encased_knot"), "18.8 30 37.5 49.5 75"),
    "dead_knot_count": (count(*DEAD, *POOR), "2 2 3 3 4"),
    "rotten_knot": (knot(*ROTTEN), "none 30 37.5 49.5 75"),
    "rotten_knot_count": (count(*ROTTEN), "none 1 1 1 2"),
    "cracks": (along("crack"), "800? 1200? 1600? 2400? any"),
    "resin_count": (count("resin"), "1? 2? 4? any any"),
    "stain": (area("blue_stain"), "none? 10? 20? 50? any"),
}
GOST_EDGES_30_MM = {
    "sound_thin_edge_knot": (knot("live_knot"), "9.9 15 20.1 any any"),
    "thin_edge_knot_count": (count(*KNOTS), "1 2 2 2 any"),
    "dead_thin_edge_knot": (knot(*DEAD, "encased_knot"), "7.5 9.9 15 any any"),
    "dead_thin_edge_knot_count": (count(*DEAD, *POOR), "1 1 2 2 2"),
    "rotten_thin_edge_knot": (knot(*ROTTEN), "none 9.9 15 any any"),
    "rotten_thin_edge_knot_count": (count(*ROTTEN), "none 0 1 1 1"),
}
GOST_EDGES_40_MM = {
    "sound_thick_edge_knot": (knot("live_knot"), "10 13.2 20 any any"),
    "thick_edge_knot_count": (count(*KNOTS), "2 2 3 3 any"),
    "dead_thick_edge_knot": (knot(*DEAD, "encased_knot"), "10 10 13.2 26.8 any"),
    "dead_thick_edge_knot_count": (count(*DEAD, *POOR), "1 2 2 2 3"),
    "rotten_thick_edge_knot": (knot(*ROTTEN), "none 10 13.2 26.8 any"),
    "rotten_thick_edge_knot_count": (count(*ROTTEN), "none 1 1 1 1"),
}
GOST_EDGES_100_MM = {
    "sound_thick_edge_knot": (knot("live_knot"), "15 33 50 any any"),
    "dead_thick_edge_knot": (knot("dead_knot"), "10 25 33 67 any"),
}
OAK_BOTH = {
    "bark": (area("bark_pocket"), "none none any"),
    "pest_damage": (area("insect_damage"), "none none any"),
    "rot": (area("rot"), "none? none? none?"),
}
OAK_SOLID = OAK_BOTH | {
    "sound_knot": (knot("live_knot"), "8 10 any"),
    "unsound_knot": (knot(*DEAD, *POOR), "1 5 any"),
    "checks": ([lambda mm: [("crack", 2400, mm, 0.05, 75, 20)]], "none 15 any"),
    "sapwood": (area("sapwood"), "none any any"),
}
OAK_LAYERED = OAK_BOTH | {
    "sound_knot": (knot("live_knot"), "3 8 any"),
    "unsound_knot": (knot(*DEAD, *POOR), "1? 2 any"),
    "checks": (OAK_SOLID["checks"][0], "none? 20 any"),
    "sapwood": (area("sapwood"), "none 50 any"),
}
CASES = [
    pytest.param(preset, side, thickness_mm, rule, *case, id=f"{preset}-{rule}-{thickness_mm}")
    for preset, side, thickness_mm, table in [
        ("en-1611-1", "top", 30, EN_FACES),
        ("en-1611-1-g4", "bottom", 30, EN_FACES),
        ("en-1611-1-g4", "left", 30, EN_EDGES_30_MM),
        ("gost-8486", "top", 30, GOST_FACES),
        ("gost-8486", "left", 30, GOST_EDGES_30_MM),
        ("gost-8486", "right", 40, GOST_EDGES_40_MM),
        ("gost-8486", "right", 100, GOST_EDGES_100_MM),
        ("oak-en-13226", "top", 22, OAK_SOLID),
        ("oak-en-13489", "top", 14, OAK_LAYERED),
    ]
    for rule, case in table.items()
]


def only_grade(rules, column):
    """With one grade, the reasons are all the limits of that grade that a board breaks."""
    criteria = [row.model_copy(update={"limits": [row.limits[column]]}) for row in rules.criteria]
    return rules.model_copy(update={"grades": [rules.grades[column]], "criteria": criteria})


@pytest.mark.parametrize(("preset", "side", "thickness_mm", "rule", "makers", "limits"), CASES)
def test_a_limit_passes_its_own_value_and_nothing_more(
    presets, make_board, preset, side, thickness_mm, rule, makers, limits
):
    def broken(rules, defects):
        reasons = grade(make_board(thickness_mm=thickness_mm, **{side: defects}), rules).reasons
        return [(reason.measured, reason.limit, reason.unconfirmed) for reason in reasons if reason.rule == rule]

    step, huge = (1, 10) if rule.endswith("count") else (0.1, 4500)
    for column, cell in zip(range(len(presets[preset].grades)), limits.split(), strict=True):
        rules = only_grade(presets[preset], column)
        for make in makers:
            if cell == "any":
                assert broken(rules, make(huge)) == []
                continue
            limit = type(step)(cell.removesuffix("?").replace("none", "0"))
            assert broken(rules, make(limit) if limit else []) == []
            assert broken(rules, make(limit + step)) == [(pytest.approx(limit + step), limit, cell.endswith("?"))]


@pytest.mark.parametrize("preset", sorted(set(PRESETS) - {"nhla"}))
def test_every_criterion_has_a_worked_case(presets, preset):
    worked = {case.values[3] for case in CASES if case.values[0] == preset}
    assert worked == {criterion.id for criterion in presets[preset].criteria}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_is_named_after_its_file_and_survives_export(presets, preset):
    rules = presets[preset]
    assert rules.name == preset
    assert parse_rules(rules.model_dump(mode="json")) == rules
    assert read_rules(dump_rules(rules).encode(), "exported.yaml") == rules


@pytest.mark.parametrize(
    ("preset", "sizes_mm", "grades"),
    [
        ("en-1611-1", [15, 15.1, 25, 25.1, 35, 35.1, 65, 65.1], ["0", "1", "1", "2", "2", "3", "3", "4"]),
        ("gost-8486", [18.8, 18.9, 30.1, 37.6, 49.6, 75, 75.1], ["Select", "1", "2", "3", "4", "4", None]),
    ],
)
def test_a_growing_dead_knot_walks_down_the_grades(presets, make_board, preset, sizes_mm, grades):
    boards = [make_board(top=[("dead_knot", 900, mm, mm)]) for mm in sizes_mm]
    assert [grade(board, presets[preset]).grade for board in boards] == grades


@pytest.mark.parametrize(
    ("preset", "side", "name", "knots", "size_mm", "expected"),
    [
        ("en-1611-1", "top", "live_knot", 7, 10, "0"),
        ("en-1611-1", "top", "live_knot", 7, 10.1, "3"),
        ("en-1611-1", "top", "missing_knot", 3, 5, "3"),
        # Half of the size limit is 15 mm in Select and 18.8 mm in grade 1.
        ("gost-8486", "top", "live_knot", 5, 14.9, "Select"),
        ("gost-8486", "top", "live_knot", 5, 15, "1"),
        ("gost-8486", "top", "live_knot", 5, 18.8, "2"),
        ("gost-8486", "top", "dead_knot", 5, 9.3, "Select"),
        ("gost-8486", "top", "dead_knot", 5, 9.4, "1"),
        # Grade 3 allows an edge knot of any size, so it counts those from half the thickness.
        ("gost-8486", "left", "live_knot", 3, 14.9, "3"),
        ("gost-8486", "left", "live_knot", 3, 15, "4"),
    ],
)
def test_counts_leave_out_small_knots(presets, make_board, preset, side, name, knots, size_mm, expected):
    board = make_board(**{side: count(name, size_mm=size_mm)[0](knots)})
    assert grade(board, presets[preset]).grade == expected
