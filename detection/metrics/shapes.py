"""How far a right detection's angle and size are from its label's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from detection.geometry import ROUND_BELOW, Defects, Floats, angle_error_deg

ANGLE_BINS_DEG = (0, 0.5, 1, 2, 3, 5, 10, 20, 45)  # where each begins


class ShapeErrors(NamedTuple):
    angle_deg: Floats
    is_round: NDArray[np.bool_]
    size_mm: Floats  # above zero where the detection is the larger


def graded_size_mm(defects: Defects) -> Floats:
    """The mean of a knot's two axes, and the length of anything else."""
    return np.where(defects.is_knot, (defects.length_mm + defects.width_mm) / 2, defects.length_mm)


def shape_errors(found: Defects, labels: Defects) -> ShapeErrors:
    """Paired by row."""
    return ShapeErrors(
        angle_error_deg(found.angle_deg, labels.angle_deg),
        labels.length_mm < ROUND_BELOW * labels.width_mm,
        graded_size_mm(found) - graded_size_mm(labels),
    )


class Spread(BaseModel):
    """Of absolute errors. `bias` is the mean with their signs."""

    count: int
    mean: float
    median: float
    p95: float
    bias: float

    @classmethod
    def of(cls, errors: Floats) -> "Spread | None":
        if not len(errors):
            return None
        median, p95 = np.percentile(np.abs(errors), [50, 95])
        return cls(count=len(errors), mean=np.abs(errors).mean(), median=median, p95=p95, bias=errors.mean())


class ShapeReport(BaseModel):
    angle_deg: Spread | None
    round_angle_deg: Spread | None
    angle_histogram: list[int]
    size_mm: Spread | None

    @classmethod
    def of(cls, errors: ShapeErrors, angles_apply: bool) -> "ShapeReport":
        angles = errors.angle_deg[~errors.is_round & angles_apply]
        return cls(
            angle_deg=Spread.of(angles),
            round_angle_deg=Spread.of(errors.angle_deg[errors.is_round & angles_apply]),
            angle_histogram=np.histogram(angles, [*ANGLE_BINS_DEG, np.inf])[0].tolist(),
            size_mm=Spread.of(errors.size_mm),
        )
