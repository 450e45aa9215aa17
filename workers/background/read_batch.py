"""Reads the files dropped on a labelled batch."""

import shutil
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage
from django.db import transaction

from detection.archives import Archive
from detection.errors import InputError
from detection.labels.human_grades import read_human_grades
from detection.labels.reading import MissingNamesError, read_labels
from webapp.evaluation import batches
from webapp.evaluation.models import Batch
from webapp.tasks.models import Task
from workers.background import Progress

_SHEETS = (".csv", ".xlsx", ".xls", ".ods")
_PROBLEMS_KEPT = 500


def run(task: Task, progress: Progress) -> None:
    batch = Batch.objects.get(pk=task.arguments["batch"])
    with TemporaryDirectory(prefix="knotline-") as scratch:
        root = Path(scratch)
        problems = _lay_out(batch, root)
        try:
            labelled = read_labels(root, batch.given_names or None, confined=True)
        except MissingNamesError as error:
            Batch.objects.filter(pk=batch.pk).update(names_needed=error.count)
            return
        except InputError as error:
            raise InputError(" ".join([*problems[:3], str(error)])) from error
        images = []
        for at, sample in enumerate(labelled.samples):
            progress(at / len(labelled.samples))
            path = sample.image.relative_to(root).as_posix()
            try:
                images.append(batches.labelled_image(batch, path, sample.image.read_bytes(), sample))
            except InputError as error:
                problems.append(f"{path}: {error}")
        if not images:
            raise InputError(f"No labelled image could be read. {problems[-1]}")
        human_grades = _human_grades(root, problems)
    with transaction.atomic():
        batch = batches.unconfirmed(batch.pk)
        batch.formats, batch.human_grades, batch.names_needed = list(labelled.formats), human_grades, 0
        batch.problems = [*problems, *labelled.faults, *labelled.skipped_boxes][:_PROBLEMS_KEPT]
        batch.unlabelled_count = len(labelled.unlabelled)
        batches.set_images(batch, images, labelled.classes)


def _lay_out(batch: Batch, root: Path) -> list[str]:
    """Writes the files out as they were on the user's disk, with each zip file as a folder. Returns what failed."""
    problems: list[str] = []
    for dropped in batch.dropped.order_by("pk"):
        path = PurePosixPath(dropped.path)
        try:
            with default_storage.open(dropped.file.name) as file:
                if path.suffix.lower() == ".zip":
                    problems += (f"{path}, {problem}" for problem in Archive(file).unpack(root / path.with_suffix("")))
                else:
                    (root / path).parent.mkdir(parents=True, exist_ok=True)
                    with (root / path).open("wb") as copy:
                        shutil.copyfileobj(file, copy)
        except (InputError, OSError) as error:
            problems.append(f"{path}: {error.strerror if isinstance(error, OSError) else error}")
    return problems


def _human_grades(root: Path, problems: list[str]) -> dict[str, str]:
    grades: dict[str, str] = {}
    for path in sorted(path for path in root.rglob("*") if path.suffix.lower() in _SHEETS and path.is_file()):
        try:
            grades |= read_human_grades(path.read_bytes(), path.name)
        except InputError as error:
            problems.append(f"No human grades were taken. {error}")
    return grades
