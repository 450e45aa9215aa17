"""Average precision and angle error, by class and overall."""

from collections.abc import Mapping, Sequence
from dataclasses import fields

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from detection.geometry import Floats
from detection.metrics.matching import Matches

_RECALLS = np.linspace(0, 1, 101)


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
    best_threshold: float | None  # where F2 peaks: a missed defect overgrades a board, so it counts for more


class Scores(BaseModel):
    """The means are over the classes that have labels."""

    map50: float | None
    map50_95: float | None
    classes: dict[str, ClassScore]


def average_precision(hit: NDArray[np.bool_], instances: int) -> float:
    """COCO's 101-point AP, for detections in order of confidence."""
    found = np.cumsum(hit)
    precision = np.maximum.accumulate(np.append(found / np.arange(1, len(hit) + 1), 0)[::-1])[::-1]
    return float(precision[np.searchsorted(found / instances, _RECALLS)].mean())


def score(images: Sequence[Matches], thresholds: Mapping[str, float]) -> Scores:
    every = Matches(*(np.concatenate([getattr(image, field.name) for image in images]) for field in fields(Matches)))
    order = np.argsort(-every.confidence, kind="stable")
    classes = {}
    for name, instances in zip(*np.unique(every.label_classes, return_counts=True), strict=True):
        rows = order[every.classes[order] == name]
        classes[str(name)] = _score_class(
            every.confidence[rows],
            every.hit[rows],
            every.angle_error_deg[rows],
            int(instances),
            thresholds.get(name, 1),
        )
    return Scores(
        map50=float(np.mean([entry.ap50 for entry in classes.values()])) if classes else None,
        map50_95=float(np.mean([entry.ap50_95 for entry in classes.values()])) if classes else None,
        classes=classes,
    )


def _score_class(
    confidence: Floats, hit: NDArray[np.bool_], errors: Floats, instances: int, threshold: float
) -> ClassScore:
    by_level = [average_precision(level, instances) for level in hit.T]
    kept = confidence >= threshold
    right = int(hit[kept, 0].sum())
    angles = errors[kept & ~np.isnan(errors)]
    f2 = 5 * np.cumsum(hit[:, 0]) / (np.arange(1, len(hit) + 1) + 4 * instances)
    return ClassScore(
        instances=instances,
        ap50=by_level[0],
        ap50_95=float(np.mean(by_level)),
        precision=right / kept.sum() if kept.any() else None,
        recall=right / instances,
        angle_error_deg=float(angles.mean()) if len(angles) else None,
        angles_measured=len(angles),
        round_left_out=right - len(angles),
        best_threshold=float(confidence[f2.argmax()]) if f2.any() else None,
    )
