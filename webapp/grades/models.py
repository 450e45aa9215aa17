from functools import cached_property

from django.db import models

from detection.grading import PriceList, Rules, parse_rules


class RuleSetVersion(models.Model):
    """Never changed once stored, so that an old grade can always be traced to its limits."""

    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    definition = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("name", "-version")
        constraints = (models.UniqueConstraint(fields=("name", "version"), name="one_rule_set_version"),)

    def __str__(self) -> str:
        return f"{self.definition['title']}, version {self.version}"

    @cached_property
    def rules(self) -> Rules:
        return parse_rules(self.definition)

    @property
    def grades(self) -> list[str]:
        return list(self.definition["grades"])


class PriceListVersion(models.Model):
    """Never changed once stored, so that an old value can always be traced to its prices."""

    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    definition = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("name", "-version")
        constraints = (models.UniqueConstraint(fields=("name", "version"), name="one_price_list_version"),)

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"

    @cached_property
    def prices(self) -> PriceList:
        return PriceList.model_validate(self.definition)
