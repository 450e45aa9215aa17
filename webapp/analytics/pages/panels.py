"""A table as a page shows it: in rows, or as a chart, with links to its files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from webapp.analytics.figures import TABLES
from webapp.analytics.figures.table import PERCENT, Column, Row, Table
from webapp.analytics.figures.view import View
from webapp.analytics.pages.charts import Chart


@dataclass
class Panel:
    name: str  # the table's, in the URLs of its files
    table: Table
    chart: Chart | None = None
    most_rows: int = 30

    @classmethod
    def of(cls, view: View, name: str, draw: Callable[[Table, View], Chart] | None = None) -> "Panel":
        table = TABLES[name](view)
        return cls(name, table, draw(table, view) if draw and table.rows else None)

    def headings(self) -> list[tuple[str, str]]:
        return [
            (column.title if column.unit is PERCENT else column.heading, self._look(column)) for column in self._columns
        ]

    def lines(self) -> list[tuple[Row, list[dict[str, Any]]]]:
        rows, bar = self.table.rows[: self.most_rows], self.table.bar
        longest = max((row.get("high") or row.get(bar) or 0 for row in rows), default=0) or 1
        return [(row, [self._cell(row, column, longest) for column in self._columns]) for row in rows]

    @property
    def rows_left_out(self) -> int:
        return max(0, len(self.table.rows) - self.most_rows)

    @property
    def _columns(self) -> list[Column]:
        """An interval is drawn on its bar."""
        return [column for column in self.table.columns if column.key not in ("low", "high")]

    def _look(self, column: Column) -> str:
        return (
            "barred" if column.key == self.table.bar else "num" if column.unit else ""
        ) + " wide-only" * column.minor

    def _cell(self, row: Row, column: Column, longest: float) -> dict[str, Any]:
        value, leads = row.get(column.key), column is self.table.columns[0] or column.key == "boards"
        link = row.get("links", {}).get(column.key) or (leads and row.get("link"))
        cell = {"text": column.text(value), "look": self._look(column), "link": value is not None and link}
        if column.key == self.table.bar and value is not None:
            cell["width"] = f"{max(0, value) / longest:.1%}"
            if "low" in row:
                cell["interval"] = f"{column.text(row['low'])} to {column.text(row['high'])}"
                cell["whisker"] = f"left: {row['low'] / longest:.1%}; right: {1 - row['high'] / longest:.1%}"
        return cell
