import uuid

from django.db import models
from django.utils import timezone


class Backup(models.Model):
    """One run of the command. While its lease lasts, no stored file is deleted."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    folder = models.TextField()
    started_at = models.DateTimeField(default=timezone.now)
    lease_until = models.DateTimeField()
    finished = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Backup to {self.folder}"


class Deletion(models.Model):
    """A stored file that no row names any more, though a running backup's snapshot may."""

    name = models.TextField()

    def __str__(self) -> str:
        return self.name
