"""The dashboards' tables, for programs that hold a read-only token."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.security import HttpBearer

from detection.errors import InputError
from webapp.analytics.figures import TABLES
from webapp.analytics.figures.view import USUAL_PERIOD, View
from webapp.analytics.models import ReadToken
from webapp.analytics.pages.frame import faults
from webapp.analytics.totals import recount
from webapp.api.schemas import Refusal
from webapp.boards.filters import FilterForm
from webapp.intake.models import token_digest
from webapp.mill.models import Mill
from webapp.units import units_of


class ReadOnlyToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ReadToken | None:
        return ReadToken.objects.filter(sha256=token_digest(token.strip())).first()


router = Router(auth=ReadOnlyToken(), tags=["statistics"])
TableName = StrEnum("TableName", {name: name for name in TABLES})  # type: ignore[misc]


class Filters(Schema):
    """Described here, and checked by the filter bar's own form."""

    period: str | None = Field(None, description="1, 7, 14, 30, 90 or 365 days up to today; empty for all time")
    first: str | None = Field(None, alias="from", description="The first day, as 2025-03-31")
    to: str | None = Field(None, description="The last day")
    line: str | None = Field(None, description="A line's id")
    shift: str | None = Field(None, description="A shift's id")
    lot: str | None = None
    supplier: str | None = None
    species: str | None = None
    grade: str | None = None
    defect: str | None = Field(None, description="A class id, such as dead_knot")


class ColumnOut(Schema):
    key: str
    title: str
    unit: str


class TableOut(Schema):
    title: str
    columns: list[ColumnOut]
    rows: list[dict[str, int | float | str | datetime | date | None]]
    recounting: bool = Field(description="Past boards are being counted again, so the figures may be short")


@router.get("/statistics/{table}", response={200: TableOut, 401: Refusal, 422: Refusal})
def read_statistics(request: HttpRequest, table: TableName, filters: Query[Filters]) -> dict[str, Any]:
    """One of the dashboards' tables, in metric units whatever the pages show."""
    form = FilterForm(filters.model_dump(by_alias=True, exclude_none=True), USUAL_PERIOD)
    if not form.is_valid():
        raise InputError(faults(form))
    found = TABLES[table](View.of(form, units_of(Mill(currency=Mill.load().currency))))
    return {
        "title": found.title,
        "columns": [
            {"key": column.key, "title": column.title, "unit": column.unit.symbol if column.unit else ""}
            for column in found.columns
        ],
        "rows": [
            {column.key: column.figure(row.get(column.key)) for column in found.columns}
            | {key: row[key] for key in ("class", "filter") if key in row}
            | {"boards_url": request.build_absolute_uri(row["link"]) if "link" in row else None}
            for row in found.rows
        ],
        "recounting": recount.running() is not None,
    }
