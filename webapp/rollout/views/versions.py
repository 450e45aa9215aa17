"""The versions, and the ways to a new one."""

import uuid
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.text import slugify

from detection.model_file import SUFFIX
from webapp.accounts.access import administrators_only, current_user
from webapp.boards.models import Line
from webapp.evaluation import charts
from webapp.evaluation.evaluations import newest_references
from webapp.evaluation.models import Batch, Evaluation
from webapp.registry.models import ModelVersion
from webapp.registry.versions import active_version
from webapp.rollout.forms import FineTuneForm, LotForm, TrialForm, UploadForm
from webapp.rollout.models import Activation, Trial
from webapp.rollout.promotion import undoable
from webapp.tasks import queue
from webapp.tasks.models import Task

_MAKING_VERSIONS = ("import_model", "fine_tune")


@administrators_only
def version_list(request: HttpRequest) -> HttpResponse:
    reference = next(iter(newest_references()), None)
    measured = Evaluation.objects.trustworthy().filter(batch=reference).only("version", "map50")
    by_version = {one.version_id: one for one in measured}
    lines = Line.objects.select_related("model_version")
    context = {
        "places": [
            (None, active_version(), undoable(None)),
            *((one, one.model_version, undoable(one)) for one in lines),
        ],
        "versions": [(version, by_version.get(version.pk)) for version in ModelVersion.objects.all()],
        "reference": reference,
        "runs": Task.objects.filter(kind__in=_MAKING_VERSIONS).defer("result")[:8],
        "trials": Trial.objects.filter(running=True).select_related("version", "line"),
    }
    return render(request, "rollout/versions.html", context)


def version_context(version: ModelVersion) -> dict[str, Any]:
    changes = Activation.objects.filter(Q(version=version) | Q(previous=version))
    return {
        "version": version,
        "lines": version.line_set.all(),
        "evaluations": version.evaluations.brief()[:20],
        "changes": changes.select_related("version", "line")[:30],
        "trials": version.trials.select_related("version", "line")[:10],
        "trial_form": TrialForm(),
        "lot_form": LotForm(),
    }


@administrators_only
def version_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "rollout/version.html", version_context(get_object_or_404(ModelVersion, pk=pk)))


@administrators_only
def download(request: HttpRequest, pk: int) -> FileResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    return FileResponse(version.file.open(), as_attachment=True, filename=slugify(str(version)) + SUFFIX)


@administrators_only
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        name, file, batch = (form.cleaned_data[key] for key in ("name", "model_file", "batch"))
        stored = default_storage.save(f"models/unchecked/{uuid.uuid4().hex}", file)
        details = {"name": name, "file": stored, "file_name": file.name, "batch": batch and batch.pk}
        return redirect(
            "model-run", queue.start("import_model", f"Checking {file.name}", current_user(request), **details).pk
        )
    return render(request, "rollout/upload.html", {"form": form})


@administrators_only
def fine_tune(request: HttpRequest) -> HttpResponse:
    initial = {"parent": active_version().pk, "minutes": 10, "name": f"Our wood, {timezone.localdate():%Y-%m-%d}"}
    form = FineTuneForm(
        request.POST or None, initial=initial | request.GET.dict() | {"batches": request.GET.getlist("batches")}
    )
    if form.is_valid():
        asked = form.cleaned_data
        details = asked | {"parent": asked["parent"].pk, "batches": [batch.pk for batch in asked["batches"]]}
        task = queue.start("fine_tune", f"Fine-tuning “{asked['name']}”", current_user(request), slow=True, **details)
        return redirect("model-run", task.pk)
    has_batches = Batch.objects.filter(purpose=Batch.Purpose.TRAINING, confirmed_at__isnull=False).exists()
    return render(request, "rollout/fine_tune.html", {"form": form, "has_batches": has_batches})


@administrators_only
def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    task = get_object_or_404(Task, pk=pk, kind__in=_MAKING_VERSIONS)
    context = {
        "task": task,
        "made": ModelVersion.objects.filter(pk=task.result.get("version", 0)).first(),
        "losses": charts.losses(task.result.get("curve", [])),
    }
    return render(request, "rollout/run.html", context)
