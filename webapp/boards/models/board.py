import random

from django.db import models
from django.urls import reverse

from webapp.boards.models.line import NAME_LENGTH, Line, Lot
from webapp.grades.models import PriceListVersion, RuleSetVersion
from webapp.registry.models import ModelVersion

HAS_RESULT = models.Q(rule_set__isnull=False)  # only such a board is in the totals


class Board(models.Model):
    class Status(models.TextChoices):
        RECEIVING = "receiving"
        QUEUED = "queued", "Waiting"
        DONE = "done"
        FAILED = "failed"

    class ToReview(models.TextChoices):
        BORDERLINE = "borderline"
        SAMPLE = "sample", "Random sample"

    name = models.CharField(max_length=NAME_LENGTH)
    line = models.ForeignKey(Line, models.PROTECT, null=True, db_index=False)
    lot = models.ForeignKey(Lot, models.PROTECT, null=True)
    upload = models.ForeignKey("intake.Upload", models.PROTECT, null=True, related_name="boards")
    scanned_at = models.DateTimeField()
    last_scan_at = models.DateTimeField()  # when the site last received a part of it
    status = models.CharField(max_length=10, choices=Status, default=Status.RECEIVING)
    problem = models.TextField(blank=True)

    # The current result.
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, db_index=False)
    rule_set = models.ForeignKey(RuleSetVersion, models.PROTECT, null=True, db_index=False)
    length_mm = models.FloatField(null=True)
    width_mm = models.FloatField(null=True)
    thickness_mm = models.FloatField(null=True)
    grade = models.CharField(max_length=200, blank=True)
    at_best = models.BooleanField(default=False)
    verdict = models.JSONField(default=dict)
    incomplete = models.BooleanField(default=False)
    off_size = models.BooleanField(default=False)
    defect_counts = models.JSONField(default=dict)  # by class; zero for one that was looked for and not found
    derived_counts = models.JSONField(default=dict)  # the knots among those that are also edge or small knots
    unproven_classes = models.JSONField(default=list)  # found, though the model cannot be trusted to find them all
    borderline = models.BooleanField(default=False)  # the verdict's `doubts` say why
    price_list = models.ForeignKey(PriceListVersion, models.PROTECT, null=True, db_index=False)
    value_cents = models.BigIntegerField(null=True)  # hundredths of the mill's currency
    appraisal = models.JSONField(default=dict)  # the best trim, and the value lost to each class
    result_version = models.PositiveIntegerField(default=0)  # goes up whenever the result is worked out again

    # What QA has said. `grade` is the override, where the board's rules have such a grade.
    reviewed_at = models.DateTimeField(null=True)
    to_review = models.CharField(max_length=10, choices=ToReview, blank=True)
    override_grade = models.CharField(max_length=200, blank=True)
    override_reason = models.TextField(blank=True)

    class Meta:
        indexes = (
            models.Index(fields=("-scanned_at", "-id"), name="board_newest"),
            models.Index(fields=("line", "name", "last_scan_at"), name="board_by_name"),
            models.Index(fields=("status",), condition=~models.Q(status="done"), name="board_unfinished"),
            models.Index(fields=("-scanned_at", "-id"), condition=models.Q(off_size=True), name="board_off_size"),
            models.Index(fields=("to_review", "-id"), condition=~models.Q(to_review=""), name="board_to_review"),
        )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.pk])

    def is_drawn(self, purpose: str, share: float) -> bool:
        """Picks a share of all boards at random, and the same ones each time it is asked."""
        return random.Random(f"{purpose} {self.pk}").random() < share

    @property
    def is_overridden(self) -> bool:
        return bool(self.override_grade) and self.grade == self.override_grade
