"""How an image's pixels relate to the board's millimetres."""

import math
from dataclasses import dataclass
from typing import Literal

from detection.errors import InputError
from detection.geometry import Floats

Axis = Literal["x", "y"]
MIN_MM_PER_PX, MAX_MM_PER_PX = 0.005, 5.0
BAYER_PATTERNS = ("RG", "GR", "GB", "BG")  # the first two pixels of the first row, as camera makers name them


@dataclass(frozen=True)
class Optics:
    """What a camera does to its images besides scaling them."""

    mirrored: bool = False  # the board's two long edges have changed places
    bayer: str = ""
    advance_mm: float | None = None  # from one frame to the next; None if each begins where the last one ended

    @property
    def backwards(self) -> bool:
        """Whether the board's leading end is at the bottom or the right of the image."""
        return (self.advance_mm or 0) < 0


@dataclass(frozen=True)
class Scale:
    """Millimetres per pixel on the axes of the image as displayed, and the axis that the board lies along."""

    x: float
    y: float
    length_axis: Axis
    optics = Optics()  # not a field, since model cards and training runs store the fields

    def __post_init__(self) -> None:
        if not all(math.isfinite(mm) and MIN_MM_PER_PX <= mm <= MAX_MM_PER_PX for mm in (self.x, self.y)):
            raise InputError(
                f"A scale of {self.x:g} by {self.y:g} mm per pixel is outside {MIN_MM_PER_PX:g} to {MAX_MM_PER_PX:g}."
            )

    @classmethod
    def on_board(cls, along: float, across: float, length_axis: Axis) -> "Scale":
        return cls(along, across, "x") if length_axis == "x" else cls(across, along, "y")

    def through(self, optics: Optics) -> "Scale":
        size = self.x, self.y, self.length_axis
        return Scale(*size) if optics == Scale.optics else _ScaleWithOptics(*size, optics)

    @property
    def along(self) -> float:
        return self.x if self.length_axis == "x" else self.y

    @property
    def across(self) -> float:
        return self.y if self.length_axis == "x" else self.x

    def along_first(self, points: Floats) -> Floats:
        """Puts (..., 2) image x, y in the order along, across. Doing it again puts them back."""
        return points if self.length_axis == "x" else points[..., ::-1]


@dataclass(frozen=True)
class _ScaleWithOptics(Scale):
    optics: Optics = Scale.optics
