"""The list of boards."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import urlencode

from webapp.analytics.figures.defects import bin_label
from webapp.analytics.models import BIN_TABLES, REASON_TABLES
from webapp.analytics.totals import recount
from webapp.analytics.totals.paging import BoardIds
from webapp.boards.filters import STATES, UNFINISHED, BoardFilter, BoardFilterForm
from webapp.boards.models import Board
from webapp.display import mill_units
from webapp.exports import table_response
from webapp.grades.models import RuleSetVersion
from webapp.units import Unit

_PAGE_SIZE, _COUNTED_AHEAD = 50, 1000
_NOT_IN_TOTALS = {"name", "upload", "since", "until"}


def board_list(request: HttpRequest) -> HttpResponseBase:
    chosen = BoardFilter(request.GET, Board.objects.order_by("-scanned_at", "-id"))
    if "export" in request.GET and chosen.is_valid():
        return _export(chosen.qs, request.GET["export"])
    if "count" in request.GET:
        return HttpResponse(f"{chosen.qs.count():,}")
    number, has_more = request.GET.get("page", ""), False
    ids: Any = _from_totals(chosen)
    if ids is None:
        # Counting a million matches takes seconds, so the page counts a little way ahead and asks for the rest later.
        ahead = _COUNTED_AHEAD + _PAGE_SIZE * (int(number) if number.isdecimal() and len(number) < 9 else 0)
        ids = list(chosen.qs.values_list("pk", flat=True)[:ahead])
        has_more = len(ids) == ahead
    page = Paginator(ids, _PAGE_SIZE).get_page(number)
    boards = Board.objects.filter(pk__in=list(page)).order_by("-scanned_at", "-id")
    context = {
        "form": chosen.form,
        "narrowed": list(_narrowed(chosen.form)),
        "filters": urlencode({name: request.GET[name] for name in chosen.form.chosen}),
        "page": page,
        "boards": boards.prefetch_related("lot", "line", "rule_set"),
        "has_more": has_more,
        "task": recount.running(),
    }
    return render(request, "boards/list.html", context)


def _from_totals(chosen: BoardFilter) -> BoardIds | None:
    """None if no total counts just these boards."""
    form = chosen.form
    asked, state = form.chosen, STATES.get(form.chosen.get("show", ""))
    measure = state.measure if state else "boards"
    kinds = (measure != "boards") + ("bin" in asked) + ("reason" in asked)
    if not (form.is_valid() and measure) or kinds > 1 or _NOT_IN_TOTALS & asked.keys() or recount.days_are_moving():
        return None
    scope = form.scope.where(**(state.keys if state else {}))
    matching = form.in_findings() & (Q() if measure == "boards" else Q((measure, 1)))
    without_result = chosen.qs.filter(UNFINISHED, rule_set=None)
    if "bin" in asked:
        return BoardIds(scope, matching, without_result, f"{asked['bin']}_boards", BIN_TABLES)
    if "reason" in asked:
        return BoardIds(scope, matching, without_result, tables=REASON_TABLES)
    return BoardIds(scope, matching, without_result, measure)


def _narrowed(form: BoardFilterForm) -> Iterator[str]:
    """In words, the filters that a link has set and the filter bar does not show."""
    for field in form.hidden_fields():
        match field.name, form.chosen.get(field.name):
            case _, None:
                pass
            case "bin", name:
                yield f"{field.label}: {bin_label(name, mill_units())}"
            case "rules", pk:
                yield str(RuleSetVersion.objects.filter(pk=pk).first() or "An unknown rule set")
            case _, datetime() as at:
                yield f"{field.label} {timezone.localtime(at):%Y-%m-%d %H:%M}"
            case _, value:
                yield f"{field.label}: {value}"


def _export(boards: QuerySet[Board], format: str) -> HttpResponseBase:
    units = mill_units()
    columns: dict[str, tuple[str, Unit | None]] = {
        "name": ("Board", None),
        "scanned_at": ("Scanned", None),
        "line__name": ("Line", None),
        "lot__name": ("Lot", None),
        "lot__supplier": ("Supplier", None),
        "lot__species": ("Species", None),
        "status": ("Status", None),
        "rule_set__name": ("Rule set", None),
        "grade": ("Grade", None),
        "at_best": ("At best", None),
        "incomplete": ("Incomplete", None),
        "counted__reason": ("Main reason", None),
        "counted__defects": ("Defects", None),
        "length_mm": ("Length", units.size),
        "width_mm": ("Width", units.size),
        "thickness_mm": ("Thickness", units.size),
        "value_cents": ("Value", units.money),
    }
    headings = [unit.heading(heading) if unit else heading for heading, unit in columns.values()]
    rows = (
        [unit.figure(cell) if unit else cell for cell, (_, unit) in zip(row, columns.values(), strict=True)]
        for row in boards.values_list(*columns).iterator()
    )
    return table_response("boards", headings, rows, format)
