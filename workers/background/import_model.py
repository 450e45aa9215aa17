"""Tries an uploaded model file or Ultralytics checkpoint. Only one that works becomes a version."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from detection.errors import InputError
from detection.inference.try_out import try_out
from detection.model_file import is_checkpoint, model_bytes, parse_model
from webapp.evaluation.models import Batch
from webapp.registry.versions import add_version
from webapp.storage import read_stored
from webapp.tasks.models import Task
from workers.background import Progress
from workers.samples import samples_on_disk


def run(task: Task, progress: Progress) -> dict[str, Any]:
    data, file_name = read_stored(task.arguments["file"]), task.arguments["file_name"]
    origin = f"Uploaded as {file_name}"
    if is_checkpoint(data):
        data, origin = _converted(data, file_name, task.arguments["batch"]), f"Converted from {file_name}"
    try_out(parse_model(data, file_name))
    return {"version": add_version(task.arguments["name"], data, origin, task.user).pk}


def _converted(data: bytes, file_name: str, batch_id: int | None) -> bytes:
    from detection.networks.checkpoint import read_checkpoint
    from detection.training.convert import convert_checkpoint

    checkpoint, batch = read_checkpoint(data, file_name), Batch.objects.filter(pk=batch_id or 0).first()
    if batch is None:
        raise InputError("A checkpoint does not say at what scale it saw wood. Add it again with a labelled batch.")
    with TemporaryDirectory(prefix="knotline-") as scratch:
        return model_bytes(convert_checkpoint(checkpoint, samples_on_disk(batch, Path(scratch)), batch.scale, ""))
