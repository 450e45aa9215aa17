from django.db import models

from webapp.boards.models import Board, Line
from webapp.registry.models import ModelVersion


class Activation(models.Model):
    """One change of the version in use, on a line or, with none, site-wide. No version means "follow the site"."""

    line = models.ForeignKey(Line, models.CASCADE, null=True)
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="activations")
    previous = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+")
    username = models.CharField(max_length=150)
    at = models.DateTimeField(auto_now_add=True)
    rolls_back = models.BooleanField(default=False)
    rolled_back = models.BooleanField(default=False)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        verb = "Rolled back to" if self.rolls_back else "Activated"
        return f"{verb} {self.version or 'the site’s model'} {f'on {self.line}' if self.line else 'site-wide'}"


class Trial(models.Model):
    """A candidate that also inspects a share of the live boards. Its answers count nowhere."""

    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="trials")
    line = models.ForeignKey(Line, models.CASCADE, null=True, blank=True)
    percent = models.PositiveIntegerField()
    started_at = models.DateTimeField(auto_now_add=True)
    running = models.BooleanField(default=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"Shadow trial of {self.version} on {self.percent}% of {self.line or 'all lines'}"


class ShadowGrade(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        TAKEN = "taken"  # and left so if the candidate fails on this board
        DONE = "done"

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="grades", db_index=False)
    board = models.ForeignKey(Board, models.CASCADE)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    live_grade = models.CharField(max_length=200, blank=True)
    grade = models.CharField(max_length=200, blank=True)
    reason = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("trial", "board"), name="one_shadow_grade"),)
        indexes = (models.Index(fields=("id",), condition=models.Q(state="waiting"), name="shadow_waits"),)

    def __str__(self) -> str:
        return f"Shadow grade {self.pk}"
