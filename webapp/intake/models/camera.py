import hashlib
import secrets

from django.db import models
from django.template.defaultfilters import pluralize
from django.urls import reverse

from webapp import rows
from webapp.boards.models import NAME_LENGTH, ByName, Line, Side
from webapp.boards.models.optics import Scaled


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def days_in_words(days: int) -> str:
    return f"for {days} day{pluralize(days)}"


class Camera(Scaled):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    line = models.ForeignKey(Line, models.PROTECT)
    sides = models.JSONField(default=list, blank=True)  # those that it scans; with none, it may send any
    token_sha256 = models.CharField(max_length=64, blank=True, db_index=True, editable=False)  # blank once revoked
    name_pattern = models.CharField(max_length=NAME_LENGTH, blank=True)
    folder = models.CharField(max_length=1000, blank=True)
    keep_days = models.PositiveIntegerField(null=True, blank=True)  # with none, its scans are never deleted
    silent_minutes = models.PositiveIntegerField(default=30, null=True, blank=True)
    usual_look = models.JSONField(null=True, editable=False)  # learnt from its own images

    objects = ByName["Camera"].as_manager()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("camera", args=[self.pk])

    @classmethod
    def with_token(cls, token: str) -> "Camera | None":
        return next(iter(rows.select(cls, "token_sha256 = %s", [token_digest(token.strip())])), None)

    @property
    def is_connected(self) -> bool:
        """Whether it has a way to deliver."""
        return bool(self.token_sha256 or self.folder)

    @property
    def kept_for(self) -> str:
        return "for ever" if self.keep_days is None else days_in_words(self.keep_days)

    def stored_sides(self) -> models.QuerySet[Side]:
        """The sides whose scans are on the disk, newest first."""
        return Side.objects.filter(camera=self, scan_bytes__gt=0).order_by("-last_scan_at")

    def unscaled_sides(self) -> models.QuerySet[Side]:
        return self.stored_sides().filter(mm_per_px_x=None)

    def issue_token(self) -> str:
        """Saves the camera with a new token, which replaces any earlier one and cannot be read again."""
        token = f"kl_{secrets.token_hex(14)}"  # many cameras' FTP passwords hold no more than 31 characters
        self.token_sha256 = token_digest(token)
        self.save()
        return token


class CameraDay(models.Model):
    """What a camera delivered on one of the mill's days."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField()
    scans = models.PositiveIntegerField()
    scan_bytes = models.PositiveBigIntegerField()
    last_seen_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("camera", "day"), name="one_row_a_camera_day"),)

    def __str__(self) -> str:
        return f"{self.scans} scans on {self.day}"


class Refusal(models.Model):
    """One of the last few things that a camera sent in vain. Most cameras do not show the answers that they get."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="refusals")
    at = models.DateTimeField()
    subject = models.TextField()
    reason = models.TextField()

    class Meta:
        ordering = ("-at",)

    def __str__(self) -> str:
        return f"{self.subject}: {self.reason}"
