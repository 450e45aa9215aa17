from django.db import models

from webapp.boards.models import Board
from webapp.registry.models import ModelVersion


class Correction(models.Model):
    """One save by QA. `replaced` has the defects of each side as they were, so a side's first is the model's own."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="corrections")
    username = models.CharField(max_length=150)
    at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()
    replaced = models.JSONField(default=dict)
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, db_index=False)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.text
