from typing import Any, Self

from django.db import models

from detection.imaging.scale import BAYER_PATTERNS, Axis, Optics, Scale

AXIS_CHOICES = [("y", "Top to bottom (y)"), ("x", "Left to right (x)")]


class Scaled(models.Model):
    """How images relate to the board. A side keeps a copy of its camera's, so that a change reaches no past board."""

    SCALE_FIELDS = ("length_axis", "mm_per_px_x", "mm_per_px_y", "mirrored", "bayer", "advance_mm")

    length_axis = models.CharField(max_length=1, choices=AXIS_CHOICES)
    # Unknown until the camera is calibrated, or until inspection if the scale comes from the board's size.
    mm_per_px_x = models.FloatField(null=True, blank=True)
    mm_per_px_y = models.FloatField(null=True, blank=True)
    mirrored = models.BooleanField(default=False)
    bayer = models.CharField(max_length=2, blank=True, choices=[(name, f"Bayer {name}") for name in BAYER_PATTERNS])
    advance_mm = models.FloatField(null=True, blank=True)

    class Meta:
        abstract = True

    @classmethod
    def scaled_by(cls, scale: Scale | Axis, **fields: Any) -> Self:
        """An unsaved row. Given only an axis, its scale is still to be found."""
        row = cls(**fields)
        if isinstance(scale, Scale):
            row.scale = scale
        else:
            row.length_axis = scale
        return row

    @property
    def axis(self) -> Axis:
        return "x" if self.length_axis == "x" else "y"

    @property
    def optics(self) -> Optics:
        return Optics(self.mirrored, self.bayer, self.advance_mm)

    @property
    def scale(self) -> Scale | None:
        if not (self.mm_per_px_x and self.mm_per_px_y):
            return None
        return Scale(self.mm_per_px_x, self.mm_per_px_y, self.axis).through(self.optics)

    @scale.setter
    def scale(self, scale: Scale) -> None:
        self.mm_per_px_x, self.mm_per_px_y, self.length_axis = scale.x, scale.y, scale.length_axis
        self.mirrored, self.bayer, self.advance_mm = scale.optics.mirrored, scale.optics.bayer, scale.optics.advance_mm

    def copy_scale(self, other: "Scaled") -> None:
        for name in self.SCALE_FIELDS:
            setattr(self, name, getattr(other, name))
