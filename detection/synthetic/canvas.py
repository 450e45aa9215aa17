"""The pixel grid of a board's face, with noise to fill it and patches to paint on it."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.imaging.scale import Scale

SCALE = Scale(0.4, 0.6, "y")
MM_PER_PX = np.array([SCALE.along, SCALE.across])  # of rows, then columns

Field = NDArray[Any]  # float32, one value a pixel
Shape = tuple[int, ...]


def resized(field: Field, shape: Shape, interpolation: int = cv2.INTER_LINEAR) -> Field:
    return cv2.resize(field, (shape[1], shape[0]), interpolation=interpolation)


def noise(rng: Generator, shape: Shape, cell_px: tuple[float, float]) -> Field:
    """Smooth noise of about unit spread, whose blobs are `cell_px` rows by columns."""
    cells = [int(size / cell) + 2 for size, cell in zip(shape, cell_px, strict=True)]
    return resized(rng.standard_normal(cells, np.float32), shape, cv2.INTER_CUBIC)


def wander(rng: Generator, at: Field, period: float) -> Field:
    """A smooth random curve, mostly within -1 to 1, sampled `at` positions in the unit of `period`."""
    waves = [np.sin(at * (2 * np.pi * pace / period) + rng.uniform(0, 7)) / pace for pace in (1, 1.73, 3.1)]
    return 0.6 * (waves[0] + waves[1] + waves[2])


def ramp(values: Field, zero_at: float, one_at: float) -> Field:
    return np.clip((values - zero_at) / (one_at - zero_at), 0, 1)


def mixed(under: ArrayLike, over: ArrayLike, cover: Field) -> Field:
    """BGR pixels or colours, blended pixel by pixel."""
    base = np.asarray(under, np.float32)
    return base + (np.asarray(over, np.float32) - base) * cover[..., None]


@dataclass(frozen=True)
class Patch:
    """The pixels around a defect, and where each lies from its centre."""

    window: tuple[slice, slice]
    x_mm: Field  # (rows, 1) along the board
    y_mm: Field  # (1, columns) across it
    radians: float

    @classmethod
    def around(cls, box_mm: Floats, reach_mm: Floats | float, shape: Shape) -> "Patch":
        """Cut to the face, but never empty, so that a defect may overhang the board."""
        first = np.clip((box_mm[:2] - reach_mm) // MM_PER_PX, 0, np.subtract(shape[:2], 1)).astype(int)
        last = np.clip((box_mm[:2] + reach_mm) // MM_PER_PX + 1, first + 1, shape[:2]).astype(int)
        x_mm, y_mm = (
            ((np.arange(first[axis], last[axis]) + 0.5) * MM_PER_PX[axis] - box_mm[axis]).astype(np.float32)
            for axis in (0, 1)
        )
        return cls((slice(first[0], last[0]), slice(first[1], last[1])), x_mm[:, None], y_mm[None], float(box_mm[4]))

    @property
    def shape(self) -> Shape:
        return self.x_mm.size, self.y_mm.size

    def own_axes_mm(self) -> tuple[Field, Field]:
        """Positions along the defect's long side and its short one."""
        cos, sin = float(np.cos(self.radians)), float(np.sin(self.radians))
        return self.x_mm * cos + self.y_mm * sin, self.y_mm * cos - self.x_mm * sin

    def paint(self, face: Pixels, bgr: ArrayLike, cover: Field) -> None:
        face[self.window] = mixed(face[self.window], bgr, cover).clip(0, 255)
