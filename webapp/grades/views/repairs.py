"""The repair list, and the settings that say what is repairable."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detection.classes import describe
from webapp.accounts.access import qa_only
from webapp.audit.log import Area, record
from webapp.boards.models import Board
from webapp.exports import table_response
from webapp.fields import Measure
from webapp.grades import scope
from webapp.grades.repairs import HEADINGS, repair_rows, repairs_of
from webapp.grades.versions import locked_mill
from webapp.mill.models import Mill
from webapp.registry.versions import detected_classes

_BOARDS_SHOWN = 20


class _SettingsForm(forms.Form):
    up_to_mm = Measure(
        "Up to, mm",
        1,
        10_000,
        "The longest that a patch covers. A crack is filled along its length, so only its width counts.",
        required=True,
    )

    def __init__(self, mill: Mill, data: Any = None) -> None:
        super().__init__(data, initial={"classes": mill.repair_classes, "up_to_mm": f"{mill.repair_up_to_mm:g}"})
        choices = [(name, describe(name)) for name in dict.fromkeys([*detected_classes(), *mill.repair_classes])]
        self.fields["classes"] = forms.MultipleChoiceField(
            choices=[(name, kind.label) for name, kind in choices], required=False, widget=forms.CheckboxSelectMultiple
        )


def repairs_page(request: HttpRequest) -> HttpResponse:
    return _page(request, _SettingsForm(Mill.load()))


def _page(request: HttpRequest, settings: _SettingsForm) -> HttpResponse:
    chosen, mill = scope.graded_boards(request.GET), Mill.load()
    boards = list(chosen.qs.order_by("-scanned_at", "-id")[:_BOARDS_SHOWN]) if chosen.is_valid() else []
    repairs = repairs_of([board.pk for board in boards], mill)
    context = {
        "form": chosen.form,
        "settings": settings,
        "mill": mill,
        "boards": [(board, repairs[board.pk]) for board in boards],
    }
    return render(request, "grades/repairs.html", context)


@qa_only
@require_POST
@transaction.atomic
def change_settings(request: HttpRequest) -> HttpResponse:
    mill = locked_mill()
    if not (form := _SettingsForm(mill, request.POST)).is_valid():
        return _page(request, form)
    mill.repair_classes, mill.repair_up_to_mm = form.cleaned_data["classes"], form.cleaned_data["up_to_mm"]
    mill.save()
    classes = ", ".join(describe(name).label for name in mill.repair_classes) or "nothing"
    text = f"Repairable, up to {mill.repair_up_to_mm:g} mm: {classes}."
    record(request.user, Area.SETTINGS, text)
    messages.success(request, text)
    return redirect("repairs")


def export(request: HttpRequest, format: str) -> HttpResponseBase:
    if not (chosen := scope.graded_boards(request.GET)).is_valid():
        return HttpResponseBadRequest(chosen.form.errors.as_text(), content_type="text/plain")
    return table_response("repairs", HEADINGS, repair_rows(chosen.qs), format)


def board_csv(request: HttpRequest, pk: int) -> HttpResponseBase:
    board = get_object_or_404(Board, pk=pk)
    return table_response(f"repairs {board.name}", HEADINGS, repair_rows(Board.objects.filter(pk=pk)), "csv")
