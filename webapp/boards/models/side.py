from functools import partial

from django.db import models

from detection.board import SIDES
from detection.errors import InputError
from detection.imaging.picture import is_flipped
from detection.imaging.resample import Source
from webapp.boards.models.board import Board
from webapp.boards.models.optics import Scaled
from webapp.storage import read_scan

SIDE_CHOICES = [(side, side) for side in SIDES]


class Side(Scaled):
    class State(models.TextChoices):
        OPEN = "open"
        COMPLETE = "complete"
        INCOMPLETE = "incomplete"

    board = models.ForeignKey(Board, models.CASCADE, related_name="sides", db_index=False)
    name = models.CharField(max_length=6, choices=SIDE_CHOICES)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    camera = models.ForeignKey("intake.Camera", models.SET_NULL, null=True, db_index=False, related_name="+")
    open_ended = models.BooleanField(default=False)  # of numbered files, whose names do not say which is the last
    first_frame = models.PositiveIntegerField(default=0)
    last_frame = models.PositiveIntegerField(null=True)
    last_scan_at = models.DateTimeField()
    revision = models.PositiveIntegerField(default=1)  # goes up with each scan

    inspected_revision = models.PositiveIntegerField(default=0)
    layout = models.JSONField(null=True)
    problem = models.TextField(blank=True)
    reviewed = models.BooleanField(default=False)  # its defects are QA's, and no inspection replaces them

    scan_bytes = models.PositiveBigIntegerField(default=0)  # of what its camera sent, for as long as that is stored
    expired = models.BooleanField(default=False)  # its scans are deleted, and `preview` is its picture
    preview = models.FileField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("board", "name"), name="one_side_of_a_name"),)
        indexes = (
            models.Index(fields=("last_scan_at",), condition=models.Q(state="open"), name="side_open"),
            models.Index(fields=("camera", "last_scan_at"), condition=models.Q(scan_bytes__gt=0), name="side_stored"),
        )

    def __str__(self) -> str:
        return self.name

    def svg_points(self, corners_mm: list[list[float]]) -> str:
        """A defect's corners on this inspected side's picture, in millimetres."""
        flipped = self.scale and is_flipped(self.scale)
        width_mm = self.layout["width_mm"] if self.layout else 0
        return " ".join(f"{x:.1f},{width_mm - y if flipped else y:.1f}" for x, y in corners_mm)

    def sources(self) -> list[Source | None]:
        """A reader for each frame from the first, and None for each that has not come."""
        if self.expired:
            raise InputError("This side's scans were deleted by its camera's retention rule. Only a preview is kept.")
        files = dict(self.scans.values_list("frame", "file"))
        last = max(files) if self.last_frame is None else self.last_frame
        numbers = range(self.first_frame, last + 1)
        return [partial(read_scan, files[frame]) if frame in files else None for frame in numbers]


class Scan(models.Model):
    """One image as it was received: a frame of a side, or the whole side as frame 0."""

    side = models.ForeignKey(Side, models.CASCADE, related_name="scans", db_index=False)
    frame = models.PositiveIntegerField()
    file = models.FileField()  # empty once its side has expired
    sha256 = models.CharField(max_length=64)
    original_name = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("side", "frame"), name="one_scan_in_a_slot"),)

    def __str__(self) -> str:
        return self.original_name or f"frame {self.frame}"
