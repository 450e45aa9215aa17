"""What all dashboards share: the filter bar, the empty states, and their tables' files."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode

from webapp.analytics.figures import TABLES
from webapp.analytics.figures.view import USUAL_PERIOD, View
from webapp.analytics.totals import recount
from webapp.boards.filters import FilterForm
from webapp.boards.models import Board, Lot
from webapp.display import mill_units
from webapp.exports import table_response

Context = dict[str, Any]
Page = Callable[[HttpRequest, View], Context]


def dashboard(template: str, hiding: tuple[str, ...] = ()) -> Callable[[Page], Callable[[HttpRequest], HttpResponse]]:
    """Makes a Django view of a function that gives a page's panels. `hiding` names filters that mean nothing there."""

    def decorate(page: Page) -> Callable[[HttpRequest], HttpResponse]:
        @wraps(page)
        def respond(request: HttpRequest) -> HttpResponse:
            form = FilterForm(request.GET, USUAL_PERIOD)
            for name in hiding:
                form.fields[name].widget = form.fields[name].hidden_widget()
            view = View.of(form, mill_units())
            context = {
                "form": form,
                "view": view,
                "units": view.units,
                "filters": urlencode({"period": ""} | form.chosen),
                "site_is_empty": not Board.objects.exists(),
                "generated": Lot.objects.filter(generated=True).exists(),
                "task": recount.running(),
            }
            return render(request, f"analytics/{template}.html", context | page(request, view))

        return respond

    return decorate


def faults(form: FilterForm) -> str:
    return " ".join(f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items())


def table_file(request: HttpRequest, name: str, format: str) -> HttpResponseBase:
    form = FilterForm(request.GET, USUAL_PERIOD)
    if name not in TABLES:
        raise Http404
    if not form.is_valid():
        return HttpResponseBadRequest(faults(form), content_type="text/plain; charset=utf-8")
    table = TABLES[name](View.of(form, mill_units()))
    return table_response(name, [column.heading for column in table.columns], table.for_file(), format)
