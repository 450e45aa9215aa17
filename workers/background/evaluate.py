"""Measures one model version on one labelled batch, under every protocol."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from typing import TypeVar

import numpy as np
from django.db import transaction
from django.utils import timezone

from detection.errors import InputError
from detection.evaluation.boards import BoardGrades, board_of_image, grade_boards, group_images
from detection.evaluation.observe import Observation, observe
from detection.evaluation.report import report
from detection.metrics.bootstrap import OVERALL
from detection.metrics.outcomes import Outcomes
from detection.metrics.overlap import PROTOCOLS
from detection.metrics.shapes import graded_size_mm
from detection.threads import in_parallel
from webapp.evaluation.leaks import seen_in_training
from webapp.evaluation.models import Evaluation, Finding, GradedBoard, LabelledImage
from webapp.storage import read_stored
from webapp.tasks.models import Task
from workers.background import Progress
from workers.detectors import detector_of

_LOOKING_SHARE = 0.85
_ROWS_AT_ONCE = 500
Row = TypeVar("Row", Finding, GradedBoard)


def run(task: Task, progress: Progress) -> None:
    evaluation = Evaluation.objects.get(pk=task.arguments["evaluation"])
    if evaluation.finished_at:
        return
    batch, detector = evaluation.batch, detector_of(evaluation.version)
    assert batch.rule_set

    def look(image: LabelledImage) -> Observation | InputError:
        return observe(detector, image.sample(batch.mapping), batch.scale, partial(read_stored, image.file.name))

    images, seen, ids, evaluation.problems = list(batch.images.defer("fingerprints")), [], [], []
    for at, (image, result) in enumerate(zip(images, in_parallel(look, images), strict=True)):
        progress(_LOOKING_SHARE * at / len(images))
        if isinstance(result, InputError):
            evaluation.problems.append(str(result))
        else:
            seen.append(result)
            ids.append(image.pk)
    if not seen:
        raise InputError(f"No image could be inspected. {evaluation.problems[0]}")

    boards = group_images([one.image for one in seen])
    reports = {
        overlap: report(seen, board_of_image(boards, len(seen)), detector.card, overlap) for overlap in PROTOCOLS
    }
    grades, graded = grade_boards(seen, boards, detector.card, batch.rule_set.rules, batch.human_grades)
    headline = reports["polygon"][0]
    angles, agreement = headline.shapes[OVERALL].angle_deg, grades.against_humans or grades.against_labels
    evaluation.reports = {overlap: figures.model_dump(mode="json") for overlap, (figures, _) in reports.items()}
    evaluation.grades, evaluation.boards, evaluation.map50 = grades.model_dump(), headline.boards, headline.map50
    evaluation.angle_error_deg = angles.mean if angles else None
    evaluation.grade_agreement = agreement.share if agreement else None
    evaluation.seen_in_training, evaluation.finished_at = seen_in_training(batch, evaluation.version), timezone.now()
    findings = (_findings(evaluation, overlap, became, ids) for overlap, (_, became) in reports.items())
    _store(evaluation, Finding, chain.from_iterable(findings))
    _store(evaluation, GradedBoard, (_graded_board(evaluation, board, ids) for board in graded))
    with _locked(evaluation):
        evaluation.save()


@contextmanager
def _locked(evaluation: Evaluation) -> Iterator[None]:
    with transaction.atomic():
        if not Evaluation.objects.select_for_update().filter(pk=evaluation.pk, finished_at=None).only("pk").first():
            raise InputError("The batch was deleted meanwhile.")
        yield


def _store(evaluation: Evaluation, table: type[Row], rows: Iterator[Row]) -> None:
    """A few at a time, since on SQLite the cameras wait for every transaction. No page shows them before the end."""
    with _locked(evaluation):
        table.objects.filter(evaluation=evaluation).delete()  # of an attempt that was cut off
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        with _locked(evaluation):
            table.objects.bulk_create(chunk)


def _graded_board(evaluation: Evaluation, board: BoardGrades, ids: Sequence[int]) -> GradedBoard:
    fields = asdict(board) | {"images": [ids[at] for at in board.images], "human": board.human or ""}
    return GradedBoard(evaluation=evaluation, has_human=board.human is not None, **fields)


def _findings(evaluation: Evaluation, overlap: str, became: Outcomes, ids: Sequence[int]) -> Iterator[Finding]:
    found, labels = became.matches.found, became.matches.labels
    found_mm, label_mm = graded_size_mm(found.defects), graded_size_mm(labels.defects)
    errors = dict(
        zip(np.flatnonzero(became.right()).tolist(), zip(*became.errors(became.right()), strict=True), strict=True)
    )
    for row, (label, detection) in enumerate(zip(became.label.tolist(), became.found.tolist(), strict=True)):
        finding = Finding(evaluation=evaluation, overlap=overlap, size_bin=became.size_bin[row])
        finding.label_class, finding.found_class = str(became.label_class[row]), str(became.found_class[row])
        if detection >= 0:
            finding.image_id, finding.size_mm = ids[found.image[detection]], found_mm[detection]
            finding.found_mm = found.defects.corners_mm[detection].round(1).tolist()
            finding.confidence = found.defects.confidence[detection]
        if label >= 0:
            finding.image_id, finding.size_mm = ids[labels.image[label]], label_mm[label]
            finding.label_mm = labels.defects.corners_mm[label].round(1).tolist()
        if row in errors:
            finding.angle_error_deg, finding.is_round, finding.size_error_mm = (value.item() for value in errors[row])
        yield finding
