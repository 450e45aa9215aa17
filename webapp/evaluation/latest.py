"""The one measurement that a manager is shown for a model."""

from datetime import datetime
from typing import NamedTuple

from webapp.evaluation.models import Evaluation
from webapp.registry.models import ModelVersion


class Accuracy(NamedTuple):
    map50: float
    angle_error_deg: float | None
    grade_agreement: float | None
    boards: int
    batch: str
    at: datetime
    url: str


def latest_accuracy(version: ModelVersion) -> Accuracy | None:
    """On the newest reference batch that it has been measured on."""
    of = Evaluation.objects.trustworthy().brief().filter(version=version).order_by("-batch_id").first()
    if of is None or of.map50 is None or of.finished_at is None:
        return None
    figures = of.map50, of.angle_error_deg, of.grade_agreement
    return Accuracy(*figures, of.boards, str(of.batch), of.finished_at, of.get_absolute_url())
