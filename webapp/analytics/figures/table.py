"""A table of figures. It holds millimetres, cents and fractions, and each column knows the unit to show them in."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from django.utils import timezone

from webapp.display import percent
from webapp.units import Unit

COUNT, PERCENT = Unit("", 1, 0), Unit("%", 0.01, 1)
NOT_MEASURED = "not measured"


def ratio(amount: float, whole: float) -> float | None:
    return amount / whole if whole else None


class Column(NamedTuple):
    key: str
    title: str
    unit: Unit | None = None  # none for words and times
    minor: bool = False  # left out on a phone
    missing: str = "–"  # what None means here

    @property
    def heading(self) -> str:
        return self.unit.heading(self.title) if self.unit else self.title

    def figure(self, value: Any) -> Any:
        return self.unit.figure(value) if self.unit and self.unit is not COUNT else value

    def text(self, value: Any) -> str:
        if value is None:
            return self.missing
        if isinstance(value, date):
            return f"{timezone.localtime(value):%Y-%m-%d %H:%M}" if isinstance(value, datetime) else value.isoformat()
        return percent(value) if self.unit is PERCENT else self.unit.number(value) if self.unit else str(value)


# A row has a value under each column's key. It may also have `link`, to the boards that `boards` counts; `links`, to
# those behind other columns; `colour`; and whatever its chart needs.
Row = dict[str, Any]


@dataclass
class Table:
    title: str
    columns: list[Column]
    rows: list[Row]
    note: str = ""
    bar: str = ""  # the column that a page draws as bars

    def for_file(self) -> Iterator[list[Any]]:
        for row in self.rows:
            cells = ((column, column.figure(row.get(column.key))) for column in self.columns)
            yield [NOT_MEASURED if cell is None and column.missing == NOT_MEASURED else cell for column, cell in cells]
