import pytest

from detection.errors import InputError
from detection.grading import PRESETS, TableError, edited, grade, options_of, table_columns, table_of, type_choices


def with_cell(rules, row_id, column, text):
    cells = next(row.cells for row in table_of(rules) if row.id == row_id)
    cells[column] = text
    return edited(rules, cells={row_id: cells})


@pytest.mark.parametrize("preset", PRESETS)
def test_a_table_that_is_sent_back_as_it_was_shown_changes_nothing(presets, preset):
    rules, rows = presets[preset], table_of(presets[preset])
    assert {len(row.cells) for row in rows} == {len(table_columns(rules))}
    assert len({row.label for row in rows}) == len(rows)
    assert set(rules.classes.values()) <= dict(type_choices(rules)).keys()
    cells = {row.id: [f" {cell} " for cell in row.cells] for row in rows}
    options = {option.id: option.value for option in options_of(rules)}
    assert edited(rules, cells=cells, classes=rules.classes, options=options) == rules


@pytest.mark.parametrize("preset", ["en-1611-1", "nhla"])
def test_every_choice_on_offer_is_accepted(presets, preset):
    rules = presets[preset]
    for counts_as, _ in type_choices(rules):
        assert edited(rules, classes={"Cracked knot": counts_as}).classes["knot_with_crack"] == counts_as
    for option in options_of(rules):
        for value, _ in option.choices:
            assert getattr(edited(rules, options={option.id: value}), option.id) == value


def test_a_tightened_copy_lowers_a_grade(presets, make_board):
    board, en = make_board(top=[("dead_knot", 900, 22, 22)]), presets["en-1611-1"]
    mine = edited(with_cell(en, "dead_knot", 1, "10% + 5 mm"), name="mine", title="Ours", options={"knot_size": "long"})
    assert (grade(board, en).grade, grade(board, mine).grade, mine.name) == ("1", "2", "mine")
    assert mine.unconfirmed == ["combine_sides", "classes"]


@pytest.mark.parametrize(
    ("row_id", "typed", "stored"),
    [
        ("wane_width", "4,5", "4.5 mm"),
        ("resin_total", "90?", "90 mm ?"),
        ("dead_knot", "10% + 7,5", "10% + 7.5 mm"),
        ("dead_knot", "25% up to 30", "25% up to 30 mm"),
        ("compression_wood", "12,5", "12.5%"),
        ("knot_count", " 3", "3"),
    ],
)
def test_a_cell_is_taken_as_people_type_it(presets, row_id, typed, stored):
    assert {row.id: row.cells[1] for row in table_of(with_cell(presets["en-1611-1"], row_id, 1, typed))}[
        row_id
    ] == stored


@pytest.mark.parametrize(
    ("preset", "row_id", "typed", "message"),
    [
        ("en-1611-1", "dead_knot", "20", 'Add the unit: "20 mm" or "20%"'),
        ("en-1611-1", "dead_knot", "", "Write mm, a share or both"),
        ("en-1611-1", "resin_total", "1,000", "Write mm"),
        ("en-1611-1", "knot_count", "2,5", "Write a whole number"),
        ("en-1611-1", "knot_count", "1", "Grade 0 would allow more"),
        ("en-1611-1", "dead_knot", "any", "than the lower grade"),
        ("nhla", "units", "13 SM", 'up to "12 SM"'),
        ("nhla", "cuttings", "SM/0", "SM/4 up to 4"),
        ("nhla", "poorer_face", "FAS", "this grade or of a lower one"),
        ("nhla", "smallest_cutting", "0 in x 2 ft", "3 in x 2 ft"),
    ],
)
def test_a_faulty_cell_is_pointed_at(presets, preset, row_id, typed, message):
    with pytest.raises(TableError, match=message) as caught:
        with_cell(presets[preset], row_id, 1, typed)
    assert caught.value.errors.keys() == {(row_id, 1)}


@pytest.mark.parametrize(
    "change", [{"cells": {"oops": []}}, {"cells": {"pith": ["any"]}}, {"options": {"kind": "nhla"}}, {"name": " "}]
)
def test_a_change_that_does_not_fit_the_table_is_refused(presets, change):
    with pytest.raises(InputError):
        edited(presets["en-1611-1"], **change)


def test_a_mill_can_tighten_the_hardwood_grades(presets, make_board):
    board = make_board(length_mm=2440, top=[("live_knot", 2300, 20, 20)])
    mine = with_cell(presets["nhla"], "min_length", 0, "9,5 FT")
    assert (grade(board, presets["nhla"]).grade, grade(board, mine).grade) == ("FAS", "F1F")
