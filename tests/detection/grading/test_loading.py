import json
import re
from pathlib import Path

import pytest

from detection.errors import InputError
from detection.grading import grade, load_rules
from detection.grading.limits import parse_limit

RULES = """
name: shop
title: Shop grades
grades: [1, 2]
knot_size: long
classes: {Dead knot: dead}
criteria:
  - {id: big, label: dead knot, measure: size, types: [dead], limits: [20 mm, any]}
  - {id: many, label: knots, measure: count, types: [dead], limits: [2, 4]}
"""


def saved(folder, text, name="shop.yaml", encoding="utf-8"):
    (folder / name).write_text(text, encoding=encoding)
    return str(folder / name)


def test_a_yaml_file_saved_on_windows_grades_boards(tmp_path, make_board):
    rules = load_rules(saved(tmp_path, RULES.replace("\n", "\r\n"), encoding="utf-8-sig"))
    assert grade(make_board(top=[("dead_knot", 900, 21, 5)]), rules).grade == "2"


def test_an_exported_preset_loads_from_json(tmp_path, presets):
    text = json.dumps(presets["gost-8486"].model_dump(mode="json"), indent="\t")
    assert load_rules(saved(tmp_path, text, "mine.JSON")) == presets["gost-8486"]


def test_the_documented_example_is_a_valid_rule_set(tmp_path):
    page = (Path(__file__).parents[3] / "docs/grading.md").read_text(encoding="utf-8")
    assert load_rules(saved(tmp_path, re.findall(r"```yaml\n(.*?)```", page, re.S)[0])).grades == ["A", "B", "C"]


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(InputError, match="en-1611-1, en-1611-1-g4, gost-8486"):
        load_rules("en-1611")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (RULES, "", "is empty"),
        (RULES, "just words", "not a valid rule set"),
        ("[1, 2]", "[1, 2", "cannot be read"),
        ("[1, 2]", "[1, 1]", 'grade "1" more than once'),
        ("id: many", "id: big", 'criterion "big" more than once'),
        ("[2, 4]", "[2]", "many has 1 limits for 2 grades"),
        ("[2, 4]", "[2 mm, 4]", "takes a whole number"),
        ("20 mm", "20", "takes mm, a share or both"),
        ("20 mm", "2 cm", "criteria.0.limits.0.*'2 cm' is not a limit"),
        ("Dead knot: dead", "Dead knot: daed", "classes.Dead knot"),
        ("Dead knot: dead", "Dead knot: dead, dry knot: sound", 'class "dead_knot" more than once'),
        ("types: [dead]", "types: [dead, dead]", 'type "dead" more than once'),
        ("measure: size", "measure: size, side: edges", "criteria.0.side"),
        ("measure: size", "measure: size, ignore: {types: [dead], up_to_mm: 5}", "not a count"),
        ("measure: count", "measure: count, ignore: {types: [dead]}", "either up_to_mm or"),
        ("measure: size", "measure: size, thickness_from_mm: 40, thickness_under_mm: 40", "no thickness"),
        ("name: shop", "name: shop\nkind: cuttings", "kind"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_fault(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"(?s)shop.yaml.*{message}"):
        load_rules(saved(tmp_path, RULES.replace(old, new)))


@pytest.mark.parametrize(
    ("cell", "allowed_mm"),
    [("None", 0), ("20MM", 20), ("12.5 %", 25), ("1/6?", 33.3), (" 20 mm+10% ? ", 40), ("25% up to 15 mm", 15)],
)
def test_a_cell_is_read_however_it_is_spaced(cell, allowed_mm):
    limit = parse_limit(cell)
    assert (limit.allowance(200), limit.unconfirmed) == (allowed_mm, "?" in cell)


@pytest.mark.parametrize("cell", ["", "?", None, True, -1, 2.5, "1,000 mm", "1/0", "5 mm + 5 mm", "10% +", "nan"])
def test_a_doubtful_cell_is_refused(cell):
    with pytest.raises(ValueError, match="is not a limit"):
        parse_limit(cell)
