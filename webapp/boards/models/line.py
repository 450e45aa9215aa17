import re
from typing import Self, TypeVar

from django.core.validators import MinValueValidator
from django.db import models

from webapp.grades.models import PriceListVersion, RuleSetVersion
from webapp.registry.models import ModelVersion

NAME_LENGTH = 200
_Row = TypeVar("_Row", bound=models.Model)


class ByName(models.QuerySet[_Row]):
    def in_any_case(self, name: str) -> Self:
        # SQLite's own comparison folds only ASCII letters.
        return self.filter(name__iexact=name) if name.isascii() else self.filter(name__iregex=f"^{re.escape(name)}$")

    def named(self, name: str) -> _Row | None:
        """Letter case matters only where it tells two rows apart."""
        return self.filter(name=name).first() or self.in_any_case(name).first()


class Line(models.Model):
    """The cameras of one line share board names."""

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    rule_set = models.ForeignKey(
        RuleSetVersion, models.PROTECT, null=True, blank=True, help_text="For boards whose lot names no rule set."
    )
    price_list = models.ForeignKey(
        PriceListVersion, models.PROTECT, null=True, blank=True, help_text="For boards whose lot names no price list."
    )
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, editable=False)  # or else the site's
    current_lot = models.ForeignKey("Lot", models.SET_NULL, null=True, editable=False, related_name="current_on")
    lot_started_at = models.DateTimeField(null=True, editable=False)
    quiet_seconds = models.PositiveIntegerField(
        default=30,
        validators=[MinValueValidator(1)],
        help_text="A side that gets no frame for this long is graded as incomplete.",
    )
    reuse_minutes = models.PositiveIntegerField(
        default=60,
        validators=[MinValueValidator(1)],
        help_text="A name that comes again this long after its last scan is a new board.",
    )

    objects = ByName["Line"].as_manager()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Lot(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    supplier = models.CharField(max_length=NAME_LENGTH, blank=True)
    species = models.CharField(max_length=NAME_LENGTH, blank=True)
    length_mm = models.FloatField("nominal length, mm", null=True, blank=True, validators=[MinValueValidator(1)])
    width_mm = models.FloatField("nominal width, mm", null=True, blank=True, validators=[MinValueValidator(1)])
    thickness_mm = models.FloatField("nominal thickness, mm", null=True, blank=True, validators=[MinValueValidator(1)])
    rule_set = models.ForeignKey(
        RuleSetVersion,
        models.PROTECT,
        null=True,
        blank=True,
        help_text="Boards that are graded already keep their grade.",
    )
    price_list = models.ForeignKey(
        PriceListVersion, models.PROTECT, null=True, blank=True, help_text="Boards that have a value already keep it."
    )
    generated = models.BooleanField(default=False, editable=False)  # drawn by the demo, not scanned

    objects = ByName["Lot"].as_manager()

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name
