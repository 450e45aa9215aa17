"""The log that a board is sawn from: where its pith runs beneath the face."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from detection.geometry import Defects, Floats
from detection.synthetic.canvas import ramp, wander
from detection.synthetic.wood import Wood


@dataclass(frozen=True)
class Log:
    """The pith's course, sampled along the board. The rings on the face follow from it."""

    x_mm: Floats
    y_mm: Floats
    depth_mm: Floats
    bare_mm: tuple[float, float] | None  # the stretch where the saw has cut into the pith

    def pith_at(self, x_mm: Floats | float) -> tuple[Floats, Floats]:
        """Its position across the board, and its depth."""
        at = np.asarray(x_mm)
        return np.interp(at, self.x_mm, self.y_mm), np.interp(at, self.x_mm, self.depth_mm)


def grow_log(rng: Generator, wood: Wood, extra: Defects) -> Log:
    x_mm = np.arange(0, wood.length_mm + 5, 5.0)
    y_mm = wood.width_mm * (rng.uniform(0.3, 0.7) + 0.05 * wander(rng, x_mm, 3500))
    # Drying cracks open along the rays, straight above the pith, so a given one says where the pith must run.
    if len(above_mm := extra.centre_mm[np.isin(extra.classes, ["crack", "marrow"])]):
        y_mm += above_mm[0, 1] - np.interp(above_mm[0, 0], x_mm, y_mm)
    if rng.random() < wood.pith_chance:
        half_mm = min(rng.uniform(100, 300), 0.4 * wood.length_mm)
        middle_mm = rng.uniform(half_mm, wood.length_mm - half_mm)
        beyond_mm = np.maximum(np.abs(x_mm - middle_mm) - half_mm, 0)
        y_mm += (np.interp(middle_mm, x_mm, y_mm) - y_mm) * ramp(beyond_mm, 600, 0)
        return Log(x_mm, y_mm, 1 + 0.014 * beyond_mm, (middle_mm - half_mm, middle_mm + half_mm))
    # The log's taper carries ring after ring out through the face, which draws the cathedral arches.
    taper_mm = rng.uniform(0.007, 0.013) * (x_mm if rng.random() < 0.5 else x_mm[::-1])
    return Log(x_mm, y_mm, rng.uniform(14, 40) + taper_mm + 2.2 * wander(rng, x_mm, 1500), None)
