"""Pairs detections with labels as COCO does: surest first, each label at most once."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from detection.geometry import ROUND_BELOW, Defects, Floats, angle_error_deg, bhattacharyya, pair_ious, touching

Overlap = Literal["polygon", "probiou"]
IOU_LEVELS = np.linspace(0.5, 0.95, 10)


@dataclass(frozen=True)
class Matches:
    """One row a detection. `angle_error_deg` is NaN unless it matches, at IoU 0.5, a label that is not round."""

    classes: NDArray[np.str_]
    confidence: Floats
    hit: NDArray[np.bool_]  # (detections, IoU levels)
    angle_error_deg: Floats
    label_classes: NDArray[np.str_]


def overlaps(found: Defects, labels: Defects, overlap: Overlap) -> Floats:
    if overlap == "probiou":
        return 1 - np.sqrt(1 - np.exp(-bhattacharyya(found.boxes_mm, labels.boxes_mm).clip(min=0)))
    table = np.zeros((len(found), len(labels)))
    rows, columns = touching(found.corners_mm, labels.corners_mm)
    table[rows, columns] = pair_ious(found.corners_mm[rows], labels.corners_mm[columns])
    return table


def match(found: Defects, labels: Defects, overlap: Overlap = "polygon") -> Matches:
    found = found[np.argsort(-found.confidence, kind="stable")]
    table = overlaps(found, labels, overlap) * (found.classes[:, None] == labels.classes)
    hit, errors = np.zeros((len(found), len(IOU_LEVELS)), bool), np.full(len(found), np.nan)
    free = np.ones((len(IOU_LEVELS), len(labels)), bool)
    for row in np.flatnonzero((table >= IOU_LEVELS[0]).any(1)):
        on_offer = table[row] * free
        best = on_offer.argmax(1)
        hit[row] = on_offer.max(1) >= IOU_LEVELS
        free[hit[row], best[hit[row]]] = False
        if hit[row, 0] and labels.length_mm[best[0]] >= ROUND_BELOW * labels.width_mm[best[0]]:
            errors[row] = angle_error_deg(found.angle_deg[row], labels.angle_deg[best[0]])
    return Matches(found.classes, found.confidence, hit, errors, labels.classes)
