from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.urls import reverse

from webapp.grades.models.draft import Draft
from webapp.grades.models.versions import KINDS, AnyVersion, PriceListVersion, RuleSetVersion
from webapp.tasks.models import Task


class WhatIf(models.Model):
    """Boards keep their own rules or prices where it names none. A draft stands in for a version until it is saved."""

    rule_set = models.ForeignKey(RuleSetVersion, models.PROTECT, null=True)
    price_list = models.ForeignKey(PriceListVersion, models.PROTECT, null=True)
    draft = models.ForeignKey(Draft, models.PROTECT, null=True)
    in_force = models.BooleanField(default=False)  # instead of their own, they get those that new boards get
    query = models.TextField(blank=True)  # the filters that chose its boards
    scope = models.TextField()  # the same in words
    created_at = models.DateTimeField(auto_now_add=True)
    username = models.CharField(max_length=150)

    previewing = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+")
    tally = models.JSONField(null=True)  # once previewed; counted again once applied
    expired = models.BooleanField(default=False)  # its outcomes have made room for newer ones
    applying = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+")
    applied_by = models.CharField(max_length=150, blank=True)  # set when applying begins
    applied_at = models.DateTimeField(null=True)  # and this when it has reached every board

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return " and ".join([*map(str, self.versions), *self.others])

    def get_absolute_url(self) -> str:
        return reverse("what-if-run", args=[self.pk])

    @property
    def versions(self) -> list[AnyVersion]:
        named = (self.draft and self.draft.unsaved, self.rule_set, self.price_list)
        return [version for version in named if version]

    @property
    def others(self) -> list[str]:
        """In words, what it tries beside its versions."""
        named = {version.kind for version in self.versions}
        kinds = " and ".join(kind for kind in KINDS if kind not in named)
        return [f"the {kinds} now in use"] if self.in_force and kinds else []


_SAME = Q(Exact(Coalesce("old_cents", -1), Coalesce("new_cents", -1)), old_grade=F("new_grade"))


class Outcomes(models.QuerySet["Outcome"]):
    def changed(self) -> "Outcomes":
        return self.exclude(_SAME)

    def unchanged(self) -> "Outcomes":
        return self.filter(_SAME)


class Outcome(models.Model):
    """What a what-if would do to one board, and then what it did. Once it is applied, only changes are kept."""

    what_if = models.ForeignKey(WhatIf, models.CASCADE, related_name="outcomes", db_index=False)
    # Without a constraint, a board that is deleted while a preview runs does not fail it.
    board = models.ForeignKey("boards.Board", models.CASCADE, related_name="outcomes", db_constraint=False)
    old_rule_set = models.ForeignKey(RuleSetVersion, models.DO_NOTHING, db_index=False, db_constraint=False)
    new_rule_set = models.ForeignKey(  # null for a draft
        RuleSetVersion, models.DO_NOTHING, null=True, db_index=False, db_constraint=False, related_name="+"
    )
    old_grade = models.CharField(max_length=200)
    new_grade = models.CharField(max_length=200)
    old_cents = models.BigIntegerField(null=True)
    new_cents = models.BigIntegerField(null=True)
    applied_at = models.DateTimeField(null=True)
    reason = models.TextField(blank=True)  # for the new grade, once applied

    objects = Outcomes.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("what_if", "board"), name="one_outcome_for_a_board"),)

    def __str__(self) -> str:
        return f"{self.old_grade} to {self.new_grade}"
