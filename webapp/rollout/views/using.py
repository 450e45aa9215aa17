"""Putting a version to use: promoting, rolling back, trying in shadow, and inspecting a lot again."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detection.errors import InputError
from webapp.accounts.access import administrators_only, current_user
from webapp.audit.log import Area, record
from webapp.boards.models import Board, Line, Lot
from webapp.evaluation.evaluations import evaluate, newest_references
from webapp.evaluation.models import Evaluation
from webapp.registry.models import ModelVersion
from webapp.registry.versions import version_for
from webapp.rollout import promotion
from webapp.rollout.forms import LotForm, PlaceForm, TrialForm
from webapp.rollout.models import Activation, ShadowGrade, Trial
from webapp.rollout.views.versions import version_context
from webapp.tasks import queue
from webapp.tasks.models import Task


def _changing(request: HttpRequest, change: Callable[[], Activation]) -> HttpResponse:
    try:
        messages.success(request, f"{change()}. Workers change over at their next board.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("models")


@administrators_only
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    version, place, user = get_object_or_404(ModelVersion, pk=pk), PlaceForm(request.GET), current_user(request)
    if not place.is_valid():
        raise Http404
    line = place.cleaned_data["line"]
    present, references = version_for(line and line.pk), newest_references()
    if "measure" in request.POST:
        for batch in references:
            evaluate(batch, version, user)
            evaluate(batch, present, user)
        return redirect(request.get_full_path())
    compared = promotion.comparisons(version, present) if version != present else []
    lost_classes = sorted(present.checked_classes - version.checked_classes)
    objection = promotion.objection(compared, lost_classes) if version != present else ""
    if request.method == "POST" and (not objection or "confirmed" in request.POST):
        return _changing(request, lambda: promotion.promote(version, line, user, objection))
    both = Evaluation.objects.filter(version__in=(version, present), batch__in=references).brief()
    context = {
        "version": version,
        "present": present,
        "line": line,
        "place": place,
        "compared": compared,
        "objection": objection,
        "references": references,
        "unmeasured": version != present and sum(bool(one.finished_at) for one in both) < 2 * len(references),
        "measuring": [one.task for one in both if one.task and one.task.is_open],
        "lost_classes": lost_classes,
        "own_lines": [] if line else Line.objects.filter(model_version__isnull=False).exclude(model_version=version),
    }
    return render(request, "rollout/promote.html", context)


@administrators_only
@require_POST
def roll_back(request: HttpRequest, pk: int) -> HttpResponse:
    return _changing(request, lambda: promotion.roll_back(get_object_or_404(Activation, pk=pk), current_user(request)))


@administrators_only
@require_POST
def follow_site(request: HttpRequest, pk: int) -> HttpResponse:
    return _changing(request, lambda: promotion.promote(None, get_object_or_404(Line, pk=pk), current_user(request)))


@administrators_only
@require_POST
def start_trial(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    form = TrialForm(request.POST, instance=Trial(version=version))
    if not form.is_valid():
        return render(request, "rollout/version.html", version_context(version) | {"trial_form": form})
    trial = form.save()
    record(request.user, Area.MODELS, f"{trial} started.")
    return redirect("trial", trial.pk)


@administrators_only
def trial_page(request: HttpRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial.objects.select_related("version", "line"), pk=pk)
    if request.method == "POST" and Trial.objects.filter(pk=pk, running=True).update(running=False):
        trial.grades.filter(state=ShadowGrade.State.WAITING).delete()
        record(request.user, Area.MODELS, f"{trial} stopped.")
        return redirect("trial", pk)
    done = trial.grades.filter(state=ShadowGrade.State.DONE)
    differing = done.exclude(grade=F("live_grade"))
    moves = list(differing.values("live_grade", "grade").annotate(boards=Count("pk")).order_by("-boards"))
    shown = differing.filter(**{key: request.GET[key] for key in ("live_grade", "grade") if key in request.GET})
    states = dict(trial.grades.values_list("state").annotate(Count("pk")).order_by())
    boards, different = states.get(ShadowGrade.State.DONE, 0), sum(move["boards"] for move in moves)
    context = {
        "trial": trial,
        "states": states,
        "different": different,
        "share": different / max(1, boards),
        "moves": moves,
        "page": Paginator(shown.select_related("board").order_by("-pk"), 50).get_page(request.GET.get("page")),
    }
    return render(request, "rollout/trial.html", context)


@administrators_only
@require_POST
def inspect_again(request: HttpRequest, pk: int) -> HttpResponse:
    version, form = get_object_or_404(ModelVersion, pk=pk), LotForm(request.POST)
    if not form.is_valid():
        return render(request, "rollout/version.html", version_context(version) | {"lot_form": form})
    lot = form.cleaned_data["lot"]
    title = f"Inspecting lot {lot} again with {version}"
    record(request.user, Area.GRADES, f"{title}.")
    return redirect(
        "reinspection", queue.start("inspect_again", title, current_user(request), lot=lot.pk, version=pk).pk
    )


@administrators_only
def reinspection(request: HttpRequest, pk: int) -> HttpResponse:
    task = get_object_or_404(Task, pk=pk, kind="inspect_again")
    lot = get_object_or_404(Lot, pk=task.arguments["lot"])
    waiting = Board.objects.filter(lot=lot, job__model_version=task.arguments["version"]).count()
    done = max(0, task.result.get("queued", 0) - waiting)
    return render(request, "rollout/reinspection.html", {"task": task, "lot": lot, "waiting": waiting, "done": done})
