"""Precision, recall and average precision, by class and overall."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
from pydantic import BaseModel

from detection.metrics.matching import Matches
from detection.metrics.ranking import FIGURES, Ranking, rankings
from detection.metrics.shapes import shape_errors


class ClassScore(BaseModel):
    """Precision, recall and angle error count the detections that pass the class's threshold."""

    instances: int
    ap50: float
    ap50_95: float
    precision: float | None
    recall: float
    angle_error_deg: float | None
    angles_measured: int
    round_left_out: int
    best_threshold: float | None


class Scores(BaseModel):
    """The means are over the classes that have labels."""

    map50: float | None
    map50_95: float | None
    precision: float | None = None
    recall: float | None = None
    classes: dict[str, ClassScore]


def number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def score(matches: Matches, thresholds: Mapping[str, float], angles_apply: bool = True) -> Scores:
    classes = {
        name: _score_class(matches, ranking, angles_apply) for name, ranking in rankings(matches, thresholds).items()
    }
    precision, recall, map50, map50_95 = (_mean(getattr(of, name) for of in classes.values()) for name in FIGURES)
    return Scores(map50=map50, map50_95=map50_95, precision=precision, recall=recall, classes=classes)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def _score_class(matches: Matches, ranking: Ranking, angles_apply: bool) -> ClassScore:
    once = np.ones(max(ranking.image.max(initial=0), ranking.label_image.max()) + 1, int)
    precision, recall, ap50, ap50_95 = ranking.figures(once).tolist()
    kept = ranking.rows[: ranking.kept]
    right = kept[matches.label[kept, 0] >= 0] if angles_apply else kept[:0]
    errors = shape_errors(matches.found.defects[right], matches.labels.defects[matches.label[right, 0]])
    angles = errors.angle_deg[~errors.is_round]
    return ClassScore(
        instances=ranking.instances,
        ap50=ap50,
        ap50_95=ap50_95,
        precision=number(precision),
        recall=recall,
        angle_error_deg=_mean(angles.tolist()),
        angles_measured=len(angles),
        round_left_out=int(errors.is_round.sum()),
        best_threshold=ranking.best_threshold(),
    )
