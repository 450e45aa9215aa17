"""What an editor shows of a rule set, whatever its kind."""

from collections.abc import Callable
from dataclasses import dataclass

from detection.errors import InputError


@dataclass(frozen=True)
class Row:
    id: str
    label: str
    hint: str  # what is measured, and how a cell is written
    cells: list[str]  # one for each column


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    choices: list[tuple[str, str]]  # value and label
    value: str


class TableError(InputError):
    """`errors` holds a message for each faulty cell, by its row's id and its column, counted from 0."""

    def __init__(self, errors: dict[tuple[str, int], str]) -> None:
        super().__init__(" ".join(list(dict.fromkeys(errors.values()))[:3]))
        self.errors = errors


def read_cells(row_id: str, cells: list[str], read: Callable[[int, str], str]) -> list[str]:
    """Each cell as the rule set stores it. `read` raises ValueError for one that it cannot use."""
    stored, errors = [], {}
    for column, cell in enumerate(cells):
        try:
            stored.append(read(column, cell))
        except ValueError as error:
            errors[row_id, column] = str(error)
    if errors:
        raise TableError(errors)
    return stored
