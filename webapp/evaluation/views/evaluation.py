"""One evaluation's figures, and those of all evaluations over time."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detection.metrics.overlap import PROTOCOLS, Overlap
from detection.model_file import LOWEST_THRESHOLD
from webapp.accounts.access import current_user, qa_only
from webapp.evaluation import charts
from webapp.evaluation.evaluations import evaluate
from webapp.evaluation.forms import ThresholdsForm
from webapp.evaluation.leaks import record_training
from webapp.evaluation.models import Evaluation
from webapp.evaluation.tables import SIZE_LABELS, Shown
from webapp.registry.versions import with_thresholds

_CHARTED = 300


def chosen_overlap(request: HttpRequest) -> Overlap:
    return next((overlap for overlap in PROTOCOLS if overlap == request.GET.get("overlap")), "polygon")


@qa_only
def evaluation_page(request: HttpRequest, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(Evaluation.objects.select_related("batch", "version", "task"), pk=pk)
    context: dict[str, Any] = {"evaluation": evaluation, "batch": evaluation.batch}
    if evaluation.map50 is None:
        return render(request, "evaluation/evaluation.html", context)
    overlap, others = chosen_overlap(request), evaluation.batch.evaluations.filter(map50__isnull=False).exclude(pk=pk)
    other = others.filter(pk=asked).first() if (asked := request.GET.get("beside", "")[:9]).isdecimal() else None
    shown = Shown(evaluation, evaluation.report(overlap))
    beside = Shown(other, other.report(overlap)) if other else None
    angles_of = asked if (asked := request.GET.get("angles", "")) in shown.classes else ""
    context |= {
        "shown": shown,
        "beside": other,
        "others": others.brief(),
        "protocols": PROTOCOLS,
        "protocol": PROTOCOLS[shown.report.overlap],
        "scores": shown.scores(beside),
        "shapes": shown.shapes(beside),
        "lowest_threshold": LOWEST_THRESHOLD,
        "size_labels": SIZE_LABELS,
        "curves": charts.precision_and_recall(shown),
        "angles_of": angles_of,
        "histogram": charts.angle_histogram([shown, beside] if beside else [shown], angles_of),
        "mistakes": shown.link(show="mistakes"),
    }
    return render(request, "evaluation/evaluation.html", context)


@qa_only
@require_POST
def save_thresholds(request: HttpRequest, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(Evaluation.objects.brief(), pk=pk)
    present = evaluation.version.card["thresholds"]
    form = ThresholdsForm(request.POST, classes=list(present))
    asked = form.cleaned_data if form.is_valid() else {}
    changed = {name: value for name, value in asked.items() if value not in (None, present[name])}
    if not changed:
        messages.error(request, f"Move a slider first. A threshold lies between {LOWEST_THRESHOLD} and 0.99.")
        return redirect(evaluation)
    with transaction.atomic():
        version = with_thresholds(evaluation.version, changed, current_user(request))
        record_training(version)
    messages.success(request, f"Saved as {version}. It inspects no boards until an administrator promotes it.")
    return redirect(evaluate(evaluation.batch, version, current_user(request)))


@qa_only
def quality(request: HttpRequest) -> HttpResponse:
    evaluations = list(Evaluation.objects.trustworthy().brief().defer("batch__human_grades")[:_CHARTED])
    context = {
        "evaluations": evaluations[:50],
        "map_chart": charts.over_time(evaluations, "map50", "mAP50"),
        "angle_chart": charts.over_time(evaluations, "angle_error_deg", "Mean angle error, °"),
    }
    return render(request, "evaluation/quality.html", context)
