"""The NHLA table as an editor shows it."""

from typing import Any

from detection.grading.nhla.rules import ROWS, NhlaRules, check_cell
from detection.grading.table_parts import Row, read_cells

TYPES = {
    "sound_knot": "sound knot",
    "unsound_knot": "unsound knot",
    "hole": "hole or bark pocket",
    "split": "split or shake",
    "pith": "pith",
    "wane": "wane",
    "unsound": "other unsound wood, such as rot",
    "blemish": "other defect, allowed on a cutting's back",
    "untyped": "defect of unknown type",
    "ignored": "ignored",
}
OPTIONS = {
    "drying": (
        "The boards are",
        {
            "kiln_dried": "kiln-dried, and may be 1/4 in under a width",
            "kiln_dried_scant": "kiln-dried, and may be 1/2 in under a width",
            "green": "green or air-dried",
        },
    ),
}


def rows(rules: NhlaRules) -> list[Row]:
    return [
        Row(id, row.label, f"{row.meaning} Write {row.example}.", list(rules.table[id])) for id, row in ROWS.items()
    ]


def store_row(document: dict[str, Any], rules: NhlaRules, position: int, cells: list[str]) -> None:
    row_id = list(ROWS)[position]
    spelt = {grade.casefold(): grade for grade in rules.grades} if row_id in ("poorer_face", "one_face") else {}

    def read(column: int, typed: str) -> str:
        cell = " ".join(typed.split())
        cell = spelt.get(cell.casefold(), cell)
        check_cell(row_id, cell, rules.grades, column)
        return cell

    document["table"][row_id] = read_cells(row_id, cells, read)
