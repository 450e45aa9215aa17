from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts.access import qa_only
from webapp.boards.models import Line
from webapp.grades.behind import offer_update
from webapp.intake.activity import camera_activity
from webapp.intake.forms import LotForm
from webapp.intake.lots import start_lot


def line_list(request: HttpRequest) -> HttpResponse:
    activities = camera_activity()
    rows = [
        {
            "line": line,
            "lot": line.current_lot,
            "boards": line.current_lot and line.current_lot.board_set.count(),
            "cameras": [activity for activity in activities if activity.camera.line_id == line.pk],
        }
        for line in Line.objects.select_related("current_lot__rule_set")
    ]
    return render(request, "intake/lines/list.html", {"rows": rows})


@qa_only
def next_lot(request: HttpRequest, pk: int) -> HttpResponse:
    """The form starts empty: a size carried over from the last lot would flag or misprice every board."""
    line, form = get_object_or_404(Line, pk=pk), LotForm(request.POST or None)
    if not form.is_valid():
        return render(request, "intake/lines/next_lot.html", {"line": line, "form": form})
    start_lot(line, form.described)
    messages.success(request, f"New boards on {line} now join lot {form.described}.")
    offer_update(request, form.described)
    return redirect("lines")


@qa_only
@require_POST
def end_lot(request: HttpRequest, pk: int) -> HttpResponse:
    start_lot(get_object_or_404(Line, pk=pk), None)
    return redirect("lines")
