from functools import partial

from django.core.validators import MinValueValidator
from django.db import models
from django.urls import reverse

from detection.board import SIDES
from detection.imaging.picture import is_flipped
from detection.imaging.resample import Source
from detection.imaging.scale import Axis, Scale
from webapp.grades.models import RuleSetVersion
from webapp.registry.models import ModelVersion
from webapp.storage import read_stored

NAME_LENGTH = 200
SIDE_CHOICES = [(side, side) for side in SIDES]
AXIS_CHOICES = [("y", "Top to bottom (y)"), ("x", "Left to right (x)")]


class Line(models.Model):
    """The cameras of one line share board names."""

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    rule_set = models.ForeignKey(
        RuleSetVersion, models.PROTECT, null=True, blank=True, help_text="For boards whose lot names no rule set."
    )
    quiet_seconds = models.PositiveIntegerField(
        default=30,
        validators=[MinValueValidator(1)],
        help_text="A side that gets no frame for this long is graded as incomplete.",
    )
    reuse_minutes = models.PositiveIntegerField(
        default=60,
        validators=[MinValueValidator(1)],
        help_text="A name that comes again this long after its last scan is a new board.",
    )

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Lot(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    supplier = models.CharField(max_length=NAME_LENGTH, blank=True)
    species = models.CharField(max_length=NAME_LENGTH, blank=True)
    length_mm = models.FloatField("nominal length, mm", null=True, blank=True, validators=[MinValueValidator(1)])
    width_mm = models.FloatField("nominal width, mm", null=True, blank=True, validators=[MinValueValidator(1)])
    thickness_mm = models.FloatField("nominal thickness, mm", null=True, blank=True, validators=[MinValueValidator(1)])
    rule_set = models.ForeignKey(
        RuleSetVersion,
        models.PROTECT,
        null=True,
        blank=True,
        help_text="Boards that are graded already keep their grade.",
    )
    generated = models.BooleanField(default=False, editable=False)  # drawn by the demo, not scanned

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name


class Board(models.Model):
    class Status(models.TextChoices):
        RECEIVING = "receiving"
        QUEUED = "queued", "Waiting"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=NAME_LENGTH)
    line = models.ForeignKey(Line, models.PROTECT, null=True, db_index=False)
    lot = models.ForeignKey(Lot, models.PROTECT, null=True)
    upload = models.ForeignKey("intake.Upload", models.PROTECT, null=True, related_name="boards")
    scanned_at = models.DateTimeField()
    last_scan_at = models.DateTimeField()  # when the site last received a part of it
    status = models.CharField(max_length=10, choices=Status, default=Status.RECEIVING)
    problem = models.TextField(blank=True)

    # The current result. A board has one when `rule_set` is set, and only then is it in the totals.
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, db_index=False)
    rule_set = models.ForeignKey(RuleSetVersion, models.PROTECT, null=True, db_index=False)
    length_mm = models.FloatField(null=True)
    width_mm = models.FloatField(null=True)
    thickness_mm = models.FloatField(null=True)
    grade = models.CharField(max_length=200, blank=True)
    at_best = models.BooleanField(default=False)
    verdict = models.JSONField(default=dict)
    incomplete = models.BooleanField(default=False)
    off_size = models.BooleanField(default=False)
    defect_counts = models.JSONField(default=dict)  # by class; zero for one that was looked for and not found
    derived_counts = models.JSONField(default=dict)  # the knots among those that are also edge or small knots
    unproven_classes = models.JSONField(default=list)  # found, though the model cannot be trusted to find them all

    class Meta:
        indexes = (
            models.Index(fields=("-scanned_at", "-id"), name="board_newest"),
            models.Index(fields=("line", "name", "last_scan_at"), name="board_by_name"),
            models.Index(fields=("status",), condition=~models.Q(status="done"), name="board_unfinished"),
        )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.pk])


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

    def svg_points(self, defect: "Defect") -> str:
        """A defect's corners on this inspected side's picture, in millimetres."""
        flipped = self.scale and is_flipped(self.scale)
        width_mm = self.layout["width_mm"] if self.layout else 0
        return " ".join(f"{x:.1f},{width_mm - y if flipped else y:.1f}" for x, y in defect.corners_mm)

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


class Defect(models.Model):
    """In the board's frame. A grade's reasons name defects by `number`."""

    side = models.ForeignKey(Side, models.CASCADE, related_name="defects")
    number = models.PositiveIntegerField()
    defect_class = models.CharField(max_length=100)
    confidence = models.FloatField()
    corners_mm = models.JSONField()
    length_mm = models.FloatField()
    width_mm = models.FloatField()
    angle_deg = models.FloatField()
    edge_knot = models.BooleanField(default=False)  # the derived classes
    small_knot = models.BooleanField(default=False)

    class Meta:
        ordering = ("side_id", "number")

    def __str__(self) -> str:
        return f"{self.defect_class}, {self.length_mm:g} × {self.width_mm:g} mm"
