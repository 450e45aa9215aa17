"""What an evaluation comes to, as it is stored and shown. Reading it needs no detector."""

import numpy as np
from pydantic import BaseModel

from detection.metrics.agreement import Agreement
from detection.metrics.bootstrap import Interval
from detection.metrics.overlap import Overlap
from detection.metrics.scores import Scores
from detection.metrics.shapes import ShapeReport

THRESHOLDS = np.arange(1, 100) / 100


class Curve(BaseModel):
    """At each of the THRESHOLDS."""

    precision: list[float | None]
    recall: list[float]


class Report(Scores):
    """Where a key is a class, the empty one is all classes or, in `confusion`, the background."""

    overlap: Overlap
    images: int
    boards: int
    intervals: dict[str, dict[str, Interval | None]]
    ap50_draws: dict[str, list[float | None]]
    curves: dict[str, Curve]
    confusion: dict[str, dict[str, int]]
    recall_by_size: dict[str, list[tuple[int, int]]]
    why_no_angles: str
    shapes: dict[str, ShapeReport]


class GradeReport(BaseModel):
    rules: str
    against_labels: Agreement | None
    against_humans: Agreement | None
    human_grades_unused: list[str]  # they name no board here, or no grade of these rules
