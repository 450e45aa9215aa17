"""The schema of a rule set that grades by cuttings: fixed rows, with a cell for each grade."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from detection.grading.nhla import cells
from detection.grading.rules import BaseRules, Name

NhlaType = Literal["sound_knot", "unsound_knot", "hole", "split", "pith", "wane", "unsound", "blemish", "untyped"]
# Every type is kept out of a clear face. These are also kept off a cutting's back, and so are all but small holes.
UNSOUND: tuple[NhlaType, ...] = ("unsound_knot", "split", "pith", "wane", "unsound")


class RowKind(NamedTuple):
    label: str
    meaning: str
    read: Callable[[str], object]
    example: str


_SPECIAL = '"11 for SM 6-15" or "none"'
_AMOUNT = '"2 in", "SM/3" (inches), "50%", "2 SM or 12 in" (the greater), "any" or "none"'
_SHARE = '"50%", "1/3", "any" or "none"'
ROWS = {
    "min_width": RowKind("board width", "The narrowest board.", cells.length_mm, '"6 in" or "150 mm"'),
    "min_length": RowKind("board length", "The shortest board.", cells.length_mm, '"8 ft" or "2400 mm"'),
    "poorer_face": RowKind(
        "poorer face", "The column that the poorer face must meet.", str, "the name of this grade or of a lower one"
    ),
    "one_face": RowKind(
        "or one face alone",
        "A column whose cuttings earn this grade on either face, whatever the other yields.",
        str,
        'the name of a better grade, or "none"',
    ),
    "smallest_cutting": RowKind(
        "smallest cutting", "Width by length.", cells.sizes_mm, '"3 in x 2 ft" or "4 in x 5 ft or 3 in x 7 ft"'
    ),
    "units": RowKind(
        "units needed", "Units of 1 in × 1 ft, by surface measure (SM).", cells.units_per_sm, '"10 SM", up to "12 SM"'
    ),
    "small_board_units": RowKind(
        "units needed on small boards",
        'Units for each SM, or "clear", in place of the row above.',
        cells.special_units,
        _SPECIAL,
    ),
    "cuttings": RowKind(
        "number of cuttings",
        "Rounded down, and at least 1.",
        cells.cuttings_allowed,
        '"3", "SM/4 up to 4", "(SM+1)/3 up to 5" or "any"',
    ),
    "extra_cutting": RowKind(
        "units with one extra cutting", "Units for each SM that earn one more.", cells.special_units, _SPECIAL
    ),
    "full_width": RowKind(
        "units in two full-width cuttings",
        "Units for each SM, in cuttings of any length, on boards from 6 in wide.",
        cells.special_units,
        _SPECIAL,
    ),
    "sound_backs": RowKind("sound backs", "Whether a cutting's back must be sound.", cells.yes, '"yes" or "no"'),
    "pith": RowKind("pith", "Its total length. A share is of the board's length.", cells.amount, _AMOUNT),
    "wane": RowKind("wane", "Its length on each edge. A share is of the board's length.", cells.amount, _AMOUNT),
    "knot": RowKind("knot or hole", "The mean diameter of each. A share is of the width.", cells.amount, _AMOUNT),
    "splits": RowKind("splits", "Their total length. A share is of the board's length.", cells.amount, _AMOUNT),
    "split_drift": RowKind(
        "slanting split", "How far a split runs across in one foot. A share is of that foot.", cells.amount, _AMOUNT
    ),
    "end_not_clear": RowKind("defects in the first foot", "Their area, at each end.", cells.share, _SHARE),
    "end_unsound": RowKind("unsound wood in the first foot", "Its area, at each end.", cells.share, _SHARE),
    "poorer_wane_width": RowKind(
        "wane across the board",
        "Both edges together, on the poorer face, or on each face of a board under 6 in. A share is of the width.",
        cells.amount,
        _AMOUNT,
    ),
    "poorer_wane_length": RowKind(
        "wane along the board",
        "Each edge of the poorer face, or both together on each face of a board under 6 in. A share is of the length.",
        cells.amount,
        _AMOUNT,
    ),
}


def column_named(cell: str, grades: list[str]) -> int | None:
    name = cell if cell in grades else cell.removesuffix("?").strip()
    return None if name.casefold() == "none" else grades.index(name)


def check_cell(row_id: str, cell: str, grades: list[str], column: int) -> None:
    row = ROWS[row_id]
    try:
        row.read(cell)
        if row_id == "poorer_face":
            grades[column:].index(cell)
        elif row_id == "one_face":
            column_named(cell, grades[:column])
    except ValueError:
        raise ValueError(f"Write {row.example}.") from None


class NhlaRules(BaseRules):
    kind: Literal["nhla"]
    grades: list[Name] = Field(min_length=1, max_length=12)
    classes: dict[str, Literal[NhlaType, "ignored"]] = Field(min_length=1)
    drying: Literal["kiln_dried", "kiln_dried_scant", "green"] = "kiln_dried"
    unconfirmed: list[Literal["drying", "classes"]] = []
    table: dict[str, list[Name]]

    @model_validator(mode="after")
    def _is_a_full_table(self) -> Self:
        self.table.setdefault("one_face", ["none"] * len(self.grades))
        if odd := self.table.keys() ^ ROWS.keys():
            raise ValueError(f'the table {"lacks the" if min(odd) in ROWS else "has an unknown"} row "{min(odd)}"')
        for row_id, row in self.table.items():
            if len(row) != len(self.grades):
                raise ValueError(f"{row_id} has {len(row)} cells for {len(self.grades)} grades")
            for column, cell in enumerate(row):
                try:
                    check_cell(row_id, cell, self.grades, column)
                except ValueError as error:
                    raise ValueError(f'{row_id} has the cell "{cell}". {error}') from None
        return self
