"""A limit table as an editor shows it."""

import re
from itertools import combinations
from typing import Any

from detection.grading.limits import parse_limit, with_decimal_point
from detection.grading.rules import CELL_FORMS, Criterion, Measure, RuleSet
from detection.grading.table_parts import Row, TableError, read_cells

TYPES = {
    "sound": "sound knot",
    "dead": "dead knot",
    "encased": "encased knot",
    "unsound": "unsound knot",
    "loose": "loose knot or knot hole",
    "crack": "crack",
    "resin": "resin pocket",
    "bark": "bark pocket",
    "pith": "pith",
    "compression_wood": "compression wood",
    "wane": "wane",
    "stain": "stain",
    "rot": "rot",
    "insects": "insect damage",
    "sapwood": "sapwood",
    "other": "other defect",
    "ignored": "ignored",
}
OPTIONS = {
    "knot_size": (
        "A knot's size is",
        {"mean": "the mean of its two axes", "long": "its long axis", "across": "its extent across the board"},
    ),
    "combine_sides": (
        "The grade is set by",
        {
            "worse_face": "the worse face",
            "back_one_grade_lower": "the better face; the other may be one grade worse",
            "visible_face": "the top face, or the only face scanned",
            "better_face": "the better face alone",
        },
    ),
}
# What tells the row from others of its name, and what is measured.
MEASURED: dict[Measure, tuple[str, str]] = {
    "size": ("size", "The size of each. A share is of the side's width."),
    "width": ("width", "The width of each, across the board. A share is of the side's width."),
    "each_length": ("length of each", "The length of each."),
    "end_split": ("length", "The length of each crack that reaches an end. A share is of the side's width."),
    "count": ("number per metre", "How many lie in the worst metre."),
    "total": ("total length per metre", "Their lengths added up, in the worst metre."),
    "length": ("length", "How much of the board's length has any. A share is of that length."),
    "area": ("area", "How much of the side's surface they cover."),
}


def rows(rules: RuleSet) -> list[Row]:
    return [Row(row.id, _label(row), _hint(row), [limit.text for limit in row.limits]) for row in rules.criteria]


def _label(row: Criterion) -> str:
    bounds_mm = {"from": row.thickness_from_mm, "under": row.thickness_under_mm}
    thickness = " and ".join(f"{word} {mm:g} mm" for word, mm in bounds_mm.items() if mm is not None)
    return f"{row.label}, {MEASURED[row.measure][0]}" + (f", boards {thickness} thick" if thickness else "")


def _hint(row: Criterion) -> str:
    left_out = ""
    if small := row.ignore:
        percent = small.under_percent_of_limit
        size = f"under {percent:g}% of their size limit" if percent else f"up to {small.up_to_mm:g} mm"
        left_out = f"Leaves out {', '.join(small.types)} knots {size}{' (unconfirmed)' * small.unconfirmed}."
    return " ".join(filter(None, [MEASURED[row.measure][1], left_out, _how_to_write(row), row.note]))


def _how_to_write(row: Criterion) -> str:
    return f'Write {CELL_FORMS[row.measure][1]}, or "any" or "none".'


def store_row(document: dict[str, Any], rules: RuleSet, position: int, cells: list[str]) -> None:
    row = rules.criteria[position]
    stored = read_cells(row.id, cells, lambda _, cell: _read_cell(row, cell))
    limits = [parse_limit(cell) for cell in stored]
    errors = {}
    for better, worse in combinations(range(len(limits)), 2):
        if limits[better].looser_than(limits[worse]):
            # The message goes to the cell that was changed.
            errors[row.id, better if limits[worse] == row.limits[worse] else worse] = (
                f"Grade {rules.grades[better]} would allow more ({limits[better].text}) than the lower grade "
                f"{rules.grades[worse]} ({limits[worse].text}). Change one of them."
            )
    if errors:
        raise TableError(errors)
    document["criteria"][position]["limits"] = stored


def _read_cell(row: Criterion, cell: str) -> str:
    forms = CELL_FORMS[row.measure][0]
    text = with_decimal_point(cell.strip())
    if (bare := re.fullmatch(r"(.*[+o])?\s*([\d.]+)\s*(\??)", text)) and forms != {"count"}:
        before, number, mark = bare.groups("")
        if forms == {"share"}:
            text = f"{before} {number}% {mark}"
        elif before or number == "0" or not any(limit.share for limit in row.limits):
            text = f"{before} {number} mm {mark}"
        else:
            raise ValueError(f'Add the unit: "{number} mm" or "{number}%".')
    try:
        limit = parse_limit(text)
    except ValueError:
        limit = None
    if limit is None or not limit.forms <= forms | {"any", "none"}:
        raise ValueError(_how_to_write(row))
    return limit.text
