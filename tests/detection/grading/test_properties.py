import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.board import SIDES
from detection.classes import CATALOGUE
from detection.grading import PRESETS, best_grade, grade, options_of
from detection.grading.spans import covered_mm, worst_metre

LENGTH_MM = 2500  # long enough for FAS, and short enough that defects often share a metre or reach an end

seeded = settings(derandomize=True, deadline=None, max_examples=40)


def tenths(least, most):
    return st.integers(least * 10, most * 10).map(lambda value: value / 10)


def defects_of(names, longest_mm):
    angles_deg = st.sampled_from([0, 90]) | st.integers(0, 179)
    centres_mm = tenths(0, LENGTH_MM)
    return st.tuples(
        st.sampled_from(names), centres_mm, tenths(1, longest_mm), tenths(1, 25), tenths(0, 150), angles_deg
    )


KNOTS = [name for name, entry in CATALOGUE.items() if entry.knot]
OTHERS = [name for name in CATALOGUE if name not in KNOTS] + ["wane", "bark_pocket"]
defects = defects_of(KNOTS, 40) | defects_of(OTHERS, 500)
# Mostly clear sides keep boards off the lowest grade, where nothing could get worse.
boards = st.fixed_dictionaries(
    {"top": st.lists(defects, max_size=6), "bottom": st.none() | st.lists(defects, max_size=2)}
)
boards_with_edges = st.builds(lambda faces, left: faces | {"left": left}, boards, st.lists(defects, max_size=2))
every_preset = pytest.mark.parametrize("preset", PRESETS)
variants = st.integers(0, 3)


@pytest.fixture(scope="module")
def graded(presets, make_board):
    """Grades by a preset, with one of its ways to combine sides or to allow for drying."""

    def graded(preset, variant, sides):
        option = options_of(presets[preset])[-1]
        rules = presets[preset].model_copy(update={option.id: option.choices[variant % len(option.choices)][0]})
        board = make_board(length_mm=LENGTH_MM, **sides)
        verdict = grade(board, rules)
        assert verdict.grade == best_grade(board, rules)
        return verdict, [*rules.grades, None].index(verdict.grade)

    return graded


@every_preset
@seeded
@given(variant=variants, sides=boards_with_edges, side=st.sampled_from(SIDES), extra=defects)
def test_adding_a_defect_never_improves_a_grade(graded, preset, variant, sides, side, extra):
    others = sides.get(side) or []
    _, before = graded(preset, variant, sides | {side: others})
    _, after = graded(preset, variant, sides | {side: [*others, extra]})
    assert after >= before


@every_preset
@seeded
@given(
    variant=variants,
    sides=boards_with_edges,
    side=st.sampled_from(SIDES),
    defect=defects,
    growth_mm=st.tuples(tenths(0, 60), tenths(0, 20)),
)
def test_enlarging_a_defect_never_improves_a_grade(graded, preset, variant, sides, side, defect, growth_mm):
    name, x_mm, length_mm, width_mm, *rest = defect
    larger = (name, x_mm, length_mm + growth_mm[0], width_mm + growth_mm[1], *rest)
    others = sides.get(side) or []
    _, before = graded(preset, variant, sides | {side: [*others, defect]})
    _, after = graded(preset, variant, sides | {side: [*others, larger]})
    assert after >= before


@every_preset
@seeded
@given(variant=variants, sides=boards_with_edges)
def test_turning_a_board_end_for_end_changes_nothing(graded, preset, variant, sides):
    def turn(name, x_mm, length_mm, width_mm, y_mm, angle_deg):
        return name, LENGTH_MM - x_mm, length_mm, width_mm, 150 - y_mm, angle_deg

    turned = {side: rows and [turn(*row) for row in rows] for side, rows in sides.items()}
    # Of two equally bad metres, the one nearer the leading end is named. Cuttings turn with the board.
    exclude = {"reasons": {"__all__": {"defects"}}, "cuttings": {"__all__": {"x_mm", "y_mm"}}}
    first, second = (graded(preset, variant, each)[0].model_dump(exclude=exclude) for each in (sides, turned))
    for verdict in (first, second):
        verdict["cuttings"].sort(key=lambda cutting: tuple(cutting.values()))
    assert first == second


@seeded
@given(st.lists(st.tuples(st.integers(0, 60).map(lambda step: step * 50), st.integers(0, 90)), max_size=25))
def test_the_worst_metre_equals_brute_force(pockets):
    centres_mm, weights = [x_mm for x_mm, _ in pockets], [weight for _, weight in pockets]
    sums = [sum(weight for x_mm, weight in pockets if start <= x_mm < start + 1000) for start in range(0, 3001, 25)]
    total, rows = worst_metre(centres_mm, weights, range(len(pockets)))
    assert total == max(sums) == sum(weights[row] for row in rows)
    assert all(abs(centres_mm[a] - centres_mm[b]) < 1000 for a in rows for b in rows)


@seeded
@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)).map(sorted), max_size=10))
def test_covered_length_equals_brute_force(spans_mm):
    assert covered_mm(spans_mm) == len({mm for start, end in spans_mm for mm in range(start, end)})
