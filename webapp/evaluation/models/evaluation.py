from django.db import models
from django.urls import reverse

from detection.evaluation.figures import Report
from webapp.evaluation.models.batch import Batch, LabelledImage
from webapp.registry.models import ModelVersion
from webapp.tasks.models import Task


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def brief(self) -> "EvaluationQuerySet":
        return self.defer("reports", "grades").select_related("batch", "version", "task")

    def trustworthy(self) -> "EvaluationQuerySet":
        """Finished, on a reference batch of which the model has seen nothing."""
        return self.filter(map50__isnull=False, batch__purpose=Batch.Purpose.REFERENCE, seen_in_training=0)


class Evaluation(models.Model):
    """One model version on one batch. Neither can change, so once is enough."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="evaluations", db_index=False)
    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="evaluations")
    task = models.ForeignKey(Task, models.SET_NULL, null=True)
    finished_at = models.DateTimeField(null=True)

    reports = models.JSONField(default=dict)  # by protocol
    grades = models.JSONField(default=dict)
    problems = models.JSONField(default=list)
    seen_in_training = models.PositiveIntegerField(default=0)

    # The headlines, by polygon overlap.
    boards = models.PositiveIntegerField(default=0)
    map50 = models.FloatField(null=True)
    angle_error_deg = models.FloatField(null=True)
    grade_agreement = models.FloatField(null=True)

    objects = EvaluationQuerySet.as_manager()

    class Meta:
        ordering = ("-pk",)
        constraints = (models.UniqueConstraint(fields=("batch", "version"), name="one_evaluation_a_pair"),)

    def __str__(self) -> str:
        return f"{self.version} on {self.batch}"

    def get_absolute_url(self) -> str:
        return reverse("evaluation", args=[self.pk])

    def report(self, overlap: str = "polygon") -> Report:
        return Report.model_validate(self.reports[overlap])


class Finding(models.Model):
    """A label with the detection that took it, or either alone. An empty class is the background."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="findings", db_index=False)
    overlap = models.CharField(max_length=7)
    image = models.ForeignKey(LabelledImage, models.CASCADE)
    label_class = models.CharField(max_length=100, blank=True)
    found_class = models.CharField(max_length=100, blank=True)
    label_mm = models.JSONField(null=True)  # corners, from the image's own corner
    found_mm = models.JSONField(null=True)
    confidence = models.FloatField(null=True)
    size_mm = models.FloatField()  # the label's, or else the detection's
    size_bin = models.SmallIntegerField()
    is_round = models.BooleanField(default=False)
    angle_error_deg = models.FloatField(null=True)
    size_error_mm = models.FloatField(null=True)

    class Meta:
        indexes = (models.Index(fields=("evaluation", "overlap", "label_class"), name="finding_by_class"),)

    def __str__(self) -> str:
        return f"{self.label_class or 'nothing'} found as {self.found_class or 'nothing'}"


class GradedBoard(models.Model):
    """An empty grade is below the lowest."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="graded_boards")
    name = models.TextField()
    images = models.JSONField()  # their ids
    detected = models.CharField(max_length=200, blank=True)
    labelled = models.CharField(max_length=200, blank=True)
    human = models.CharField(max_length=200, blank=True)
    has_human = models.BooleanField()
    detected_reason = models.TextField(blank=True)
    labelled_reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name
