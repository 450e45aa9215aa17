"""Asks for evaluations, and compares two that were made on one batch."""

from typing import NamedTuple

from django.db import transaction

from detection.evaluation.figures import Report
from detection.metrics.bootstrap import OVERALL, Interval, paired_interval
from webapp.accounts.models import User
from webapp.evaluation.models import Batch, Evaluation
from webapp.registry.models import ModelVersion
from webapp.tasks import queue


def newest_references() -> list[Batch]:
    """The batches on which a version is measured before it is promoted."""
    return list(Batch.objects.filter(purpose=Batch.Purpose.REFERENCE, confirmed_at__isnull=False)[:5])


@transaction.atomic
def evaluate(batch: Batch, version: ModelVersion, user: User | None) -> Evaluation:
    """One that is finished or under way is kept, and one that failed is tried again."""
    evaluation = Evaluation.objects.get_or_create(batch=batch, version=version)[0]
    if not (evaluation.finished_at or (evaluation.task and evaluation.task.is_open)):
        evaluation.task = queue.start("evaluate", f"Measuring {evaluation}", user, evaluation=evaluation.pk)
        evaluation.save(update_fields=["task"])
    return evaluation


class Difference(NamedTuple):
    """In AP50, with its paired 95% interval."""

    value: float
    interval: Interval | None

    @property
    def verdict(self) -> str:
        if self.interval is None:
            return "too few boards to tell"
        return "better" if self.interval[0] > 0 else "worse" if self.interval[1] < 0 else "no clear difference"


def difference(report: Report, against: Report, name: str = OVERALL) -> Difference:
    ours, theirs = (of.classes[name].ap50 if name in of.classes else of.map50 or 0 for of in (report, against))
    return Difference(ours - theirs, paired_interval(against.ap50_draws.get(name, []), report.ap50_draws.get(name, [])))
