from functools import cached_property
from typing import ClassVar

from django.db import models
from django.urls import reverse

from detection.grading import PriceList, Rules, parse_rules
from webapp.audit.models import Area

OWN_PREFIX = "own/"  # a preset is named after its file, so none can ever have such a name


class Version(models.Model):
    """Never changed once stored, so that an old grade or value can always be traced to its limits or prices."""

    kind: ClassVar[Area]  # also starts the names of its URLs
    field: ClassVar[str]  # by which the mill, a line, a lot or a what-if names one
    noun: ClassVar[str]

    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    definition = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)
    saved_by = models.CharField(max_length=150, blank=True)
    based_on = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")  # the one before, or the original

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.title}, version {self.version}" if self.version else f"{self.title}, not saved yet"

    def get_absolute_url(self) -> str:
        return reverse(f"{self.kind}-version", args=[self.pk])

    @property
    def title(self) -> str:
        return self.name

    @property
    def is_preset(self) -> bool:
        return False


class RuleSetVersion(Version):
    kind, field, noun = Area.RULES, "rule_set", "rule set"

    class Meta:
        ordering = ("name", "-version")
        constraints = (models.UniqueConstraint(fields=("name", "version"), name="one_rule_set_version"),)

    @property
    def title(self) -> str:
        return str(self.definition["title"])

    @property
    def is_preset(self) -> bool:
        return not self.name.startswith(OWN_PREFIX)

    @cached_property
    def rules(self) -> Rules:
        return parse_rules(self.definition)

    @property
    def grades(self) -> list[str]:
        return list(self.definition["grades"])


class PriceListVersion(Version):
    kind, field, noun = Area.PRICES, "price_list", "price list"

    class Meta:
        ordering = ("name", "-version")
        constraints = (models.UniqueConstraint(fields=("name", "version"), name="one_price_list_version"),)

    @cached_property
    def prices(self) -> PriceList:
        return PriceList.model_validate(self.definition)

    @property
    def grades(self) -> list[str]:
        return list(dict.fromkeys(row["grade"] for row in self.definition["prices"]))


AnyVersion = RuleSetVersion | PriceListVersion
KINDS: dict[str, type[AnyVersion]] = {model.kind: model for model in (RuleSetVersion, PriceListVersion)}
