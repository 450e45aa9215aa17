import hashlib
import secrets

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from detection.imaging.scale import MAX_MM_PER_PX, MIN_MM_PER_PX, Scale
from webapp.boards.models import AXIS_CHOICES, NAME_LENGTH, Board, Line, Lot
from webapp.registry.models import ModelVersion

_PIXEL_SIZE = [MinValueValidator(MIN_MM_PER_PX), MaxValueValidator(MAX_MM_PER_PX)]


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Camera(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    line = models.ForeignKey(Line, models.PROTECT)
    mm_per_px_x = models.FloatField("mm per pixel, left to right", validators=_PIXEL_SIZE)
    mm_per_px_y = models.FloatField("mm per pixel, top to bottom", validators=_PIXEL_SIZE)
    length_axis = models.CharField("the board runs", max_length=1, choices=AXIS_CHOICES)
    token_sha256 = models.CharField(max_length=64, blank=True, db_index=True, editable=False)  # blank once revoked

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    @property
    def scale(self) -> Scale:
        return Scale(self.mm_per_px_x, self.mm_per_px_y, "x" if self.length_axis == "x" else "y")

    def issue_token(self) -> str:
        """Saves the camera with a new token, which replaces any earlier one and cannot be read again."""
        token = f"kl_{secrets.token_hex(24)}"
        self.token_sha256 = token_digest(token)
        self.save()
        return token


class Upload(models.Model):
    """Files dropped on the upload page. They become boards only when the user confirms their grouping."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    confirmed_at = models.DateTimeField(null=True)
    lot = models.ForeignKey(Lot, models.PROTECT, null=True)
    started_lot = models.BooleanField(default=False)
    other_files = models.PositiveIntegerField(default=0)  # labels and notes that came along with the images
    known_width_mm = models.FloatField(null=True)  # set when the scale comes from the boards' size
    known_length_mm = models.FloatField(null=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])


class UploadedFile(models.Model):
    """Either stored, or rejected with a `problem`."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    path = models.TextField()
    file = models.FileField(blank=True)
    sha256 = models.CharField(max_length=64, db_index=True)
    width_px = models.PositiveIntegerField(default=0)
    height_px = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.path


class Job(models.Model):
    """A board that waits for a worker. One that dies leaves a lease that runs out, and the job is taken again."""

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True)
    bulk = models.BooleanField(default=False)  # uploads wait for the boards that are on the line now
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, db_index=False)  # to inspect it again
    attempts = models.PositiveIntegerField(default=0)
    free_at = models.DateTimeField(default=timezone.now)
    holder = models.CharField(max_length=32, blank=True)
    last_error = models.TextField(blank=True)

    class Meta:
        indexes = (models.Index(fields=("bulk", "board"), name="job_order"),)

    def __str__(self) -> str:
        return f"Job for board {self.pk}"


class Uptime(models.Model):
    """One row: the unbroken stretch for which cameras have been able to deliver."""

    since = models.DateTimeField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Up from {self.since} to {self.until}"
