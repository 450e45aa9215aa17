from datetime import timedelta

from django.db import models
from django.utils import timezone

HEARTBEAT_SECONDS = 5
ALIVE_FOR = timedelta(seconds=6 * HEARTBEAT_SECONDS)
RECENT = timedelta(minutes=5)


class Worker(models.Model):
    """A process that inspects boards, as it last described itself."""

    host = models.CharField(max_length=255)
    process = models.PositiveIntegerField()
    device = models.CharField(max_length=20)
    time_zone = models.CharField(max_length=100)
    seen_at = models.DateTimeField()
    latencies = models.JSONField(default=list)  # seconds from last frame to grade, for its recent boards

    class Meta:
        ordering = ("host", "process")
        constraints = (models.UniqueConstraint(fields=("host", "process"), name="one_row_a_worker"),)

    def __str__(self) -> str:
        return f"{self.host}, process {self.process}"

    @property
    def is_alive(self) -> bool:
        return timezone.now() - self.seen_at < ALIVE_FOR
