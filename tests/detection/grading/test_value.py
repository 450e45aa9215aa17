from itertools import product

import numpy as np
import pytest
from pydantic import ValidationError

from detection.grading import PRESETS, PriceList, appraise, best_grade, board_value, edited, grade
from detection.grading.pieces import piece_of

M3 = 4.8 * 0.15 * 0.03
BY_GRADE = [{"grade": name, "price": price} for name, price in zip("01234", (500, 400, 300, 200, 100), strict=True)]
PRICES = PriceList(prices=BY_GRADE, lengths_mm=list(range(1800, 5401, 300)))


@pytest.fixture
def appraised(make_board, presets):
    def appraised(prices=PRICES, preset="en-1611-1", **given):
        board = make_board(**given)
        return appraise(board, presets[preset], prices, grade(board, presets[preset]))

    return appraised


@pytest.mark.parametrize(("length_mm", "paid_mm"), [(4800, 4800), (4795, 4800), (4789, 4500), (5050, 4800)])
def test_a_board_is_paid_at_the_allowed_length_that_it_reaches(make_board, length_mm, paid_mm):
    assert board_value(make_board(length_mm=length_mm), "1", PRICES) == pytest.approx(400 * M3 * paid_mm / 4800)


def test_a_thousand_board_feet_are_12000_square_inches_of_an_inch_by_a_foot(make_board):
    board = make_board(length_mm=3048, width_mm=304.8, thickness_mm=50.8)
    assert board_value(board, "FAS", PriceList(unit="mbf", prices=[{"grade": "fas", "price": 1500}])) == pytest.approx(
        30
    )


@pytest.mark.parametrize(
    ("size_mm", "price"),
    [((3000, 100, 22), 1), ((4195, 100, 22), 2), ((4800, 148, 22), 3), ((4800, 146, 22), 2), ((4800, 200, 49), 4)],
)
def test_of_the_rows_that_fit_thickness_decides_then_width_then_length(make_board, size_mm, price):
    sizes = [{}, {"length_from_mm": 4200}, {"width_from_mm": 150}, {"thickness_from_mm": 50}]
    prices = PriceList(prices=[{"grade": "1", "price": number, **size} for number, size in enumerate(sizes, start=1)])
    board = make_board(**dict(zip(("length_mm", "width_mm", "thickness_mm"), size_mm, strict=True)))
    assert board_value(board, "1", prices) == pytest.approx(price * np.prod(size_mm) / 1e9)


def test_two_prices_for_one_size_are_refused():
    with pytest.raises(ValidationError, match="two prices"):
        PriceList(prices=[{"grade": "1", "price": 1}, {"grade": "1", "price": 2, "width_from_mm": 0}])


@pytest.mark.parametrize(
    "given",
    [
        {"thickness_mm": None},
        {"incomplete_sides": {"top"}},
        {"length_mm": 1700},
        {"top": None, "bottom": None},
        {"prices": PriceList(prices=BY_GRADE[1:])},
    ],
)
def test_a_board_that_cannot_be_priced_has_no_value(appraised, given):
    assert appraised(**given) is None


def test_a_board_below_the_lowest_grade_is_worth_nothing_until_it_is_trimmed(appraised):
    appraisal = appraised(preset="gost-8486", top=[("dead_knot", 4700, 80, 80), ("dead_knot", 900, 25, 25)])
    assert (appraisal.value, appraisal.trim.text) == (0, "trim 300 mm from the far end: no grade → grade 1")


@pytest.mark.parametrize(
    ("places_mm", "text", "gain"),
    [
        ([4300], "trim 600 mm from the far end: grade 3 → 0", 500 * 42 / 48 - 200),
        ([100, 4700], "trim 130 mm from the leading end and 170 mm from the far end: grade 3 → 0", 500 * 45 / 48 - 200),
        ([2000], "cross-cut, keeping 0–1800 mm and 2100–4800 mm: grade 3 → 0 and 0", 500 * 45 / 48 - 200),
    ],
)
def test_the_trim_says_where_to_cut_and_what_that_gains(appraised, places_mm, text, gain):
    trim = appraised(top=[("dead_knot", x_mm, 50, 50) for x_mm in places_mm]).trim
    assert (trim.text, trim.gain) == (text, pytest.approx(gain * M3))


def test_the_kerf_can_rule_out_a_cross_cut(appraised):
    def trim(kerf_mm):
        prices = PriceList(prices=BY_GRADE, lengths_mm=[2400, 4800], kerf_mm=kerf_mm)
        return appraised(prices, top=[("dead_knot", 900, 50, 50)]).trim

    assert [len(trim(kerf_mm).pieces) for kerf_mm in (0, 4)] == [2, 1]


def test_there_is_no_trim_for_a_clear_board_or_without_allowed_lengths(appraised):
    assert appraised().trim is None
    assert appraised(PriceList(prices=BY_GRADE), top=[("dead_knot", 4700, 50, 50)]).trim is None


def test_a_hardwood_board_is_trimmed_to_a_better_grade(appraised):
    prices = PriceList(prices=[{"grade": "FAS", "price": 900}, {"grade": "1C", "price": 500}], lengths_mm=[2440, 3050])
    split = [("crack", 250, 500, 2)]
    trim = appraised(prices, "nhla", length_mm=3050, top=split, bottom=split).trim
    assert trim.text == "trim 610 mm from the leading end: grade 1C → FAS"


def test_each_step_in_price_is_shared_by_the_classes_that_block_it(appraised):
    knots = [("dead_knot", 500, 50, 50), ("live_knot", 3000, 40, 40), ("resin", 1500, 20, 3)]
    # Both knots bar grades 0 and 1, and the dead one alone bars grade 2.
    assert appraised(top=knots).lost_by_class == pytest.approx({"dead_knot": 200 * M3, "live_knot": 100 * M3})


def small_board(make_board, seed):
    """400 mm long, with a few defects of the kinds that are sized, counted, summed and spread."""
    random = np.random.default_rng(seed)
    sizes_mm = {
        "live_knot": (40, 30),
        "dead_knot": (30, 20),
        "crack": (200, 2),
        "resin": (90, 4),
        "quartzity": (200, 90),
    }
    sizes_mm |= {"blue_stain": (150, 90), "wane": (150, 8), "marrow": (60, 4)}

    def side(count):
        names = random.choice(list(sizes_mm), count).tolist()
        return [
            (name, random.uniform(0, 400), *np.multiply(sizes_mm[name], random.uniform(0.1, 1)), 75, 3)
            for name in names
        ]

    return make_board(length_mm=400, top=side(4), bottom=side(1), left=side(seed % 2))


@pytest.mark.parametrize("preset", sorted(set(PRESETS) - {"nhla"}))
@pytest.mark.parametrize("seed", range(16))
def test_the_trim_equals_brute_force_and_the_losses_add_up(make_board, presets, preset, seed):
    combine = ("worse_face", "back_one_grade_lower", "worse_face", "better_face")[seed % 4]
    rules, board = edited(presets[preset], options={"combine_sides": combine}), small_board(make_board, seed)
    rows = [{"grade": name, "price": 9000 * 0.6**column} for column, name in enumerate(rules.grades)]
    prices = PriceList(prices=rows, lengths_mm=[120, 190, 310, 400], kerf_mm=4)
    pieces = {}
    for start, length in product(range(0, 400, 10), (120, 190, 310)):
        if start + length <= 400:
            piece = piece_of(board, start, start + length)
            pieces[start, start + length] = board_value(piece, best_grade(piece, rules), prices)
    pairs = [pieces[a] + pieces[b] for a, b in product(pieces, pieces) if a[1] + 4 <= b[0]]

    appraisal = appraise(board, rules, prices, grade(board, rules))
    trim = appraisal.trim
    best = max(appraisal.value, *pieces.values(), *pairs)
    assert appraisal.value + (trim.gain if trim else 0) == pytest.approx(best, abs=0.01)
    assert not trim or all(piece.value == pieces[piece.from_mm, piece.to_mm] for piece in trim.pieces)
    clear = board_value(board, rules.grades[0], prices)
    assert sum(appraisal.lost_by_class.values()) == pytest.approx(clear - appraisal.value)
