from django.db import models
from django.utils import timezone

from webapp.boards.models import Defect
from webapp.registry.models import ModelVersion


class HeatMap(models.Model):
    """Both the request and its answer. It waits for a worker for as long as `free_at` is set."""

    defect = models.ForeignKey(Defect, models.CASCADE, db_index=False)
    model_version = models.ForeignKey(ModelVersion, models.CASCADE, db_index=False)
    free_at = models.DateTimeField(default=timezone.now, null=True)
    attempts = models.PositiveIntegerField(default=0)

    jpeg = models.BinaryField(default=b"")
    from_mm = models.FloatField(default=0)
    length_mm = models.FloatField(default=0)
    confidence = models.FloatField(default=0)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("defect", "model_version"), name="one_heat_map_a_model"),)
        indexes = (models.Index(fields=("free_at",), condition=models.Q(free_at__isnull=False), name="heat_map_waits"),)

    def __str__(self) -> str:
        return f"Heat map {self.pk}"
