from django.db import models

from detection.model_file import Card


class ModelVersion(models.Model):
    name = models.CharField(max_length=100)
    file = models.FileField()
    sha256 = models.CharField("SHA-256", max_length=64, unique=True)
    card = models.JSONField()
    active = models.BooleanField("in use", default=False)
    created_at = models.DateTimeField("added", auto_now_add=True)

    class Meta:
        ordering = ("-active", "-created_at")
        constraints = (
            models.UniqueConstraint(fields=("active",), condition=models.Q(active=True), name="one_active_model"),
        )

    def __str__(self) -> str:
        return f"{self.name} ({self.sha256[:8]})"

    @property
    def checked_classes(self) -> frozenset[str]:
        return Card.model_validate(self.card).checked_classes
