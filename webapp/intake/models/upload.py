from django.conf import settings
from django.db import models
from django.urls import reverse

from webapp.boards.models import Lot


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
