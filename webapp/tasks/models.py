from django.conf import settings
from django.db import models
from django.utils import timezone


class Task(models.Model):
    """`kind` names the module in `workers.background` whose `run(task, progress)` does the work."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Lane(models.TextChoices):
        """A worker runs one task of each lane at a time, so that hours of work hold up nothing that takes seconds."""

        QUICK = "quick"
        SLOW = "slow"

    kind = models.CharField(max_length=40)
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=5, choices=Lane, default=Lane.QUICK)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    state = models.CharField(max_length=9, choices=State, default=State.WAITING)
    share_done = models.FloatField(default=0)
    result = models.JSONField(default=dict)  # while it runs, what it has to show so far
    problem = models.TextField(blank=True)

    free_at = models.DateTimeField(default=timezone.now, null=True)  # when its lease ends; null once it has ended
    holder = models.CharField(max_length=32, blank=True)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ("-pk",)
        indexes = (models.Index(fields=("free_at",), condition=models.Q(free_at__isnull=False), name="task_open"),)

    def __str__(self) -> str:
        return self.title

    @property
    def is_open(self) -> bool:
        return self.free_at is not None
