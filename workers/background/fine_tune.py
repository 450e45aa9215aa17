"""Teaches a model version from labelled batches, and adds the result as a new version."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction

from detection.errors import InputError
from detection.model_file import model_bytes
from webapp.evaluation.evaluations import evaluate, newest_references
from webapp.evaluation.leaks import cleared_for_training, record_training
from webapp.evaluation.models import Batch
from webapp.registry.models import ModelVersion
from webapp.registry.versions import add_version
from webapp.tasks.models import Task
from workers.background import Progress
from workers.detectors import model_of
from workers.samples import samples_on_disk

_POINTS_KEPT = 400


def run(task: Task, progress: Progress) -> dict[str, Any]:
    parent, minutes = ModelVersion.objects.get(pk=task.arguments["parent"]), task.arguments["minutes"]
    batches = list(Batch.objects.filter(pk__in=task.arguments["batches"]).order_by("pk"))
    if len(batches) < len(task.arguments["batches"]):
        raise InputError("One of its batches was deleted.")
    fingerprints = cleared_for_training(batches)
    from detection.training.fine_tune import fine_tune  # imports torch, which can wait until the data is accepted

    curve: list[tuple[float, dict[str, float]]] = []

    def thinned() -> dict[str, Any]:
        return {"curve": curve[:: len(curve) // _POINTS_KEPT + 1]}

    def on_progress(share_done: float, losses: dict[str, float]) -> None:
        if losses:
            curve.append((round(share_done * minutes, 3), losses))
        progress(share_done, thinned())

    with TemporaryDirectory(prefix="knotline-") as scratch:
        data = [(batch.scale, samples_on_disk(batch, Path(scratch))) for batch in batches]
        model = fine_tune(model_of(parent), data, minutes, Path(scratch, "run"), on_progress)
    origin = f"Fine-tuned from {parent} on {', '.join(f'“{batch}”' for batch in batches)} for {minutes:g} min"
    with transaction.atomic():
        version = add_version(task.arguments["name"], model_bytes(model), origin, task.user, parent)
        record_training(version, fingerprints)
        for batch in newest_references():
            for measured in (version, parent):
                evaluate(batch, measured, task.user)
    return thinned() | {"version": version.pk}
