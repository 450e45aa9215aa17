from functools import partial

from django.db import models

from detection.board import SIDES
from detection.imaging.picture import is_flipped
from detection.imaging.resample import Source
from detection.imaging.scale import Axis, Scale
from webapp.boards.models.board import Board
from webapp.storage import read_stored

SIDE_CHOICES = [(side, side) for side in SIDES]
AXIS_CHOICES = [("y", "Top to bottom (y)"), ("x", "Left to right (x)")]


class Side(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        COMPLETE = "complete"
        INCOMPLETE = "incomplete"

    board = models.ForeignKey(Board, models.CASCADE, related_name="sides", db_index=False)
    name = models.CharField(max_length=6, choices=SIDE_CHOICES)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    last_frame = models.PositiveIntegerField(null=True)
    length_axis = models.CharField(max_length=1, choices=AXIS_CHOICES)
    mm_per_px_x = models.FloatField(null=True)  # unknown until inspection, if the scale comes from the board's size
    mm_per_px_y = models.FloatField(null=True)
    last_scan_at = models.DateTimeField()
    revision = models.PositiveIntegerField(default=1)  # goes up with each scan

    inspected_revision = models.PositiveIntegerField(default=0)
    layout = models.JSONField(null=True)
    problem = models.TextField(blank=True)
    reviewed = models.BooleanField(default=False)  # its defects are QA's, and no inspection replaces them

    class Meta:
        constraints = (models.UniqueConstraint(fields=("board", "name"), name="one_side_of_a_name"),)
        indexes = (models.Index(fields=("last_scan_at",), condition=models.Q(state="open"), name="side_open"),)

    def __str__(self) -> str:
        return self.name

    @property
    def axis(self) -> Axis:
        return "x" if self.length_axis == "x" else "y"

    @property
    def scale(self) -> Scale | None:
        return Scale(self.mm_per_px_x, self.mm_per_px_y, self.axis) if self.mm_per_px_x and self.mm_per_px_y else None

    @scale.setter
    def scale(self, scale: Scale) -> None:
        self.mm_per_px_x, self.mm_per_px_y, self.length_axis = scale.x, scale.y, scale.length_axis

    def svg_points(self, corners_mm: list[list[float]]) -> str:
        """A defect's corners on this inspected side's picture, in millimetres."""
        flipped = self.scale and is_flipped(self.scale)
        width_mm = self.layout["width_mm"] if self.layout else 0
        return " ".join(f"{x:.1f},{width_mm - y if flipped else y:.1f}" for x, y in corners_mm)

    def sources(self) -> list[Source | None]:
        """A reader for each frame by number, and None for each that has not come."""
        files = dict(self.scans.values_list("frame", "file"))
        last = max(files) if self.last_frame is None else self.last_frame
        return [partial(read_stored, files[frame]) if frame in files else None for frame in range(last + 1)]


class Scan(models.Model):
    """One image as it was received: a frame of a side, or the whole side as frame 0."""

    side = models.ForeignKey(Side, models.CASCADE, related_name="scans", db_index=False)
    frame = models.PositiveIntegerField()
    file = models.FileField()
    sha256 = models.CharField(max_length=64)
    original_name = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("side", "frame"), name="one_scan_in_a_slot"),)

    def __str__(self) -> str:
        return self.original_name or f"frame {self.frame}"
