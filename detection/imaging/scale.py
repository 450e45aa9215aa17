"""How an image's pixels relate to the board's millimetres."""

import math
from dataclasses import dataclass
from typing import Literal

from detection.errors import InputError
from detection.geometry import Floats

Axis = Literal["x", "y"]
MIN_MM_PER_PX, MAX_MM_PER_PX = 0.005, 5.0


@dataclass(frozen=True)
class Scale:
    """Millimetres per pixel on the axes of the image as displayed, and the axis that the board lies along."""

    x: float
    y: float
    length_axis: Axis

    def __post_init__(self) -> None:
        if not all(math.isfinite(mm) and MIN_MM_PER_PX <= mm <= MAX_MM_PER_PX for mm in (self.x, self.y)):
            raise InputError(
                f"A scale of {self.x:g} by {self.y:g} mm per pixel is outside {MIN_MM_PER_PX:g} to {MAX_MM_PER_PX:g}."
            )

    @classmethod
    def on_board(cls, along: float, across: float, length_axis: Axis) -> "Scale":
        return cls(along, across, "x") if length_axis == "x" else cls(across, along, "y")

    @property
    def along(self) -> float:
        return self.x if self.length_axis == "x" else self.y

    @property
    def across(self) -> float:
        return self.y if self.length_axis == "x" else self.x

    def along_first(self, points: Floats) -> Floats:
        """Puts (..., 2) image x, y in the order along, across. Doing it again puts them back."""
        return points if self.length_axis == "x" else points[..., ::-1]
