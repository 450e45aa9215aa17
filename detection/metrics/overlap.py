"""The protocols: three ways to say how much a detection and a label overlap."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from detection.geometry import Floats, pair_distances, pair_ious
from detection.metrics.boxes import Boxes

Overlap = Literal["polygon", "probiou", "coco"]
PROTOCOLS: dict[Overlap, str] = {"polygon": "polygon IoU in mm", "probiou": "ProbIoU", "coco": "axis-aligned COCO"}
Rows = NDArray[np.intp]


def _shared_area(first: Floats, second: Floats) -> Floats:
    return (np.minimum(first[:, 1], second[:, 1]) - np.maximum(first[:, 0], second[:, 0])).clip(min=0).prod(1)


def pair_overlaps(found: Boxes, rows: Rows, labels: Boxes, columns: Rows, overlap: Overlap) -> Floats:
    """For each detection in `rows` and the label at the same place in `columns`."""
    if overlap == "probiou":
        distances = pair_distances(found.defects.boxes_mm[rows], labels.defects.boxes_mm[columns])
        return 1 - np.sqrt(1 - np.exp(-distances.clip(min=0)))
    if overlap == "coco":
        ours, theirs = found.bounds_mm[rows], labels.bounds_mm[columns]
        shared = _shared_area(ours, theirs)
        return shared / np.maximum(_shared_area(ours, ours) + _shared_area(theirs, theirs) - shared, 1e-12)
    return pair_ious(found.defects.corners_mm[rows], labels.defects.corners_mm[columns])
