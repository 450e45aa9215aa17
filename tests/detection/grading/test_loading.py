import json
import re
from pathlib import Path

import pytest

from detection.errors import InputError
from detection.grading import MAX_FILE_BYTES, grade, load_prices, load_rules, parse_rules, read_rules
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


def test_the_documented_examples_are_a_valid_rule_set_and_price_list(tmp_path):
    page = (Path(__file__).parents[3] / "docs/grading.md").read_text(encoding="utf-8")
    rules, prices = re.findall(r"```yaml\n(.*?)```", page, re.S)
    assert load_rules(saved(tmp_path, rules)).grades == ["A", "B", "C"]
    assert load_prices(Path(saved(tmp_path, prices))).prices[1].width_from_mm == 150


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


def test_a_stored_limit_table_needs_no_kind_and_gains_no_keys(presets):
    stored = presets["gost-8486"].model_dump(mode="json")
    assert parse_rules({key: value for key, value in stored.items() if key != "kind"}) == presets["gost-8486"]
    keys = "kind name title source grades knot_size combine_sides end_zone_mm classes unconfirmed criteria"
    assert stored.keys() == set(keys.split())


BOMB = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(12))


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b" " * (MAX_FILE_BYTES + 1), "a.yaml", "larger than 512 KB"),
        (BOMB.encode(), "a.yaml", "too many values"),
        (b"&a [*a]", "a.yaml", "too many values"),
        (b"[" * 600, "a.yaml", "nested too deeply"),
        (b"[" * 50_000, "a.json", "nested too deeply"),
        (b"# nothing", "a.yaml", "not a valid rule set"),
        (b"name: \xe4", "a.yaml", "not UTF-8"),
    ],
    ids=range(7),
)
def test_an_upload_that_is_too_much_or_not_text_is_refused(data, name, message):
    with pytest.raises(InputError, match=message):
        read_rules(data, name)
