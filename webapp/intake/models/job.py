from django.db import models
from django.utils import timezone

from webapp.boards.models import Board
from webapp.registry.models import ModelVersion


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

    @property
    def only_repeats(self) -> bool:
        """Whether it inspects a past board with another model, and no camera has sent anything new."""
        return self.bulk and self.model_version_id is not None


class Uptime(models.Model):
    """One row: the unbroken stretch for which cameras have been able to deliver."""

    since = models.DateTimeField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Up from {self.since} to {self.until}"
