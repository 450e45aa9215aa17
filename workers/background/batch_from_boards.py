"""Makes a labelled batch of boards: each side laid out straight, with its current defects as labels."""

from pathlib import Path

import numpy as np
from django.db import transaction

from detection.errors import InputError
from detection.imaging.layout import Layout
from detection.imaging.picture import jpeg
from detection.imaging.resample import load_side
from detection.imaging.scale import Scale
from detection.inference.detector import laid_out
from detection.labels.sample import Sample
from webapp.boards.models import Board, Side
from webapp.evaluation import batches
from webapp.evaluation.models import Batch, LabelledImage
from webapp.tasks.models import Task
from workers.background import Progress

MM_PER_PX = 0.32  # finer than a model sees, and a 20 m side still fits in a JPEG


def run(task: Task, progress: Progress) -> None:
    batch, ids = Batch.objects.get(pk=task.arguments["batch"]), task.arguments["boards"]
    images, human_grades, model_labelled, problems = [], {}, 0, []
    for at, board in enumerate(Board.objects.filter(pk__in=ids).order_by("pk").iterator()):
        progress(at / len(ids))
        sides = board.sides.filter(expired=False, layout__isnull=False, reviewed=bool(board.reviewed_at)).order_by("pk")
        try:
            images += [_image(batch, side) for side in sides]
        except (InputError, FileNotFoundError):  # they expired just now, or were deleted by hand
            problems.append(f"Board {board}: Its scans are gone.")
            continue
        model_labelled += bool(sides and not board.reviewed_at)
        if sides and board.is_overridden:
            human_grades[f"board-{board.pk}"] = board.grade
    if not images:
        raise InputError("None of these boards still has its scans.")
    with transaction.atomic():
        batch = batches.unconfirmed(batch.pk)
        batch.formats, batch.problems = ["Boards of this site"], problems
        batch.human_grades, batch.model_labelled_count = human_grades, model_labelled
        batches.set_images(batch, images, ())
        batches.confirm(batch, Scale(MM_PER_PX, MM_PER_PX, "x"))


def _image(batch: Batch, side: Side) -> LabelledImage:
    assert side.scale
    sources = side.sources()
    pixels, margin_mm = laid_out(
        load_side(sources, side.scale, MM_PER_PX)[0], Layout.model_validate(side.layout), MM_PER_PX
    )
    size_mm, defects = np.multiply(pixels.shape[1::-1], MM_PER_PX), list(side.defects.all())
    path = f"board-{side.board_id}_{side.name}.jpg"
    outlines = [(np.add(defect.corners_mm, [0, margin_mm]) / size_mm) for defect in defects]
    sample = Sample(Path(path), [defect.defect_class for defect in defects], outlines)
    scans = (source() for source in sources if source)
    return batches.labelled_image(batch, path, jpeg(pixels, quality=95), sample, scans)
