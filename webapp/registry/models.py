from django.db import models
from django.urls import reverse

from detection.classes import describe
from detection.derived import DERIVED_CLASSES
from detection.model_file import Card


class ModelVersion(models.Model):
    name = models.CharField(max_length=100)
    file = models.FileField()
    sha256 = models.CharField("SHA-256", max_length=64, unique=True)
    card = models.JSONField()
    active = models.BooleanField("in use", default=False)
    created_at = models.DateTimeField("added", auto_now_add=True)
    origin = models.TextField(blank=True)
    parent = models.ForeignKey("self", models.PROTECT, null=True, db_index=False)

    class Meta:
        ordering = ("-active", "-created_at")
        constraints = (
            models.UniqueConstraint(fields=("active",), condition=models.Q(active=True), name="one_active_model"),
        )

    def __str__(self) -> str:
        return f"{self.name} ({self.sha256[:8]})"

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])

    @property
    def checked_classes(self) -> frozenset[str]:
        return Card.model_validate(self.card).checked_classes

    @property
    def derived_classes(self) -> list[str]:
        """Those that it does not find itself, if it can be trusted to find the knots that they are derived from."""
        finds_knots = any(describe(name).knot for name in self.checked_classes)
        return [name for name in DERIVED_CLASSES if finds_knots and name not in self.card["classes"]]
