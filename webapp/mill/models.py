from django.db import models

from webapp.grades.models import PriceListVersion, RuleSetVersion


def _usually_patched() -> list[str]:
    return ["dead_knot", "knot_with_crack", "missing_knot", "crack", "resin"]


class Mill(models.Model):
    """One row."""

    class Units(models.TextChoices):
        METRIC = "metric", "Metric: mm, m, m², m³"
        IMPERIAL = "imperial", "Imperial: in, ft, ft², board feet"

    name = models.CharField(max_length=200, blank=True, help_text="Printed on reports.")
    units = models.CharField(max_length=8, choices=Units, default=Units.METRIC)
    currency = models.CharField(max_length=8, blank=True, help_text="Such as EUR. Changing it converts no figure.")
    rule_set = models.ForeignKey(RuleSetVersion, models.PROTECT, null=True, editable=False)
    price_list = models.ForeignKey(PriceListVersion, models.PROTECT, null=True, editable=False)
    repair_classes = models.JSONField(default=_usually_patched, editable=False)
    repair_up_to_mm = models.FloatField(default=50, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "mill settings"

    def __str__(self) -> str:
        return "Mill settings"

    @classmethod
    def load(cls) -> "Mill":
        return cls.objects.filter(pk=1).first() or cls(pk=1)
