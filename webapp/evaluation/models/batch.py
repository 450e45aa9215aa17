from collections import Counter
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db import models
from django.urls import reverse

from detection.evaluation.mapping import IGNORE, renamed
from detection.imaging.scale import Scale
from detection.labels.sample import Sample
from webapp.grades.models import RuleSetVersion
from webapp.registry.models import ModelVersion
from webapp.tasks.models import Task


class Batch(models.Model):
    """Images with true labels. They are never boards, so they are in no statistics. Once confirmed it is fixed."""

    class Purpose(models.TextChoices):
        REFERENCE = "reference", "Reference: measures models, and is never trained on"
        TRAINING = "training", "Training: teaches a model this mill’s wood"

    name = models.CharField(max_length=200, blank=True)
    purpose = models.CharField(max_length=9, choices=Purpose, default=Purpose.REFERENCE)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    confirmed_at = models.DateTimeField(null=True)
    task = models.ForeignKey(Task, models.SET_NULL, null=True)  # the reading of its files; none while more may come

    scale_fields = models.JSONField(null=True)
    rule_set = models.ForeignKey(RuleSetVersion, models.PROTECT, null=True)
    human_grades = models.JSONField(default=dict)
    given_names = models.JSONField(default=list)  # for labels that have only class numbers
    names_needed = models.PositiveIntegerField(default=0)
    mapping = models.JSONField(default=dict)

    formats = models.JSONField(default=list)
    label_counts = models.JSONField(default=dict)  # by class as written; zero for one that is only named
    image_count = models.PositiveIntegerField(default=0)
    unlabelled_count = models.PositiveIntegerField(default=0)
    model_labelled_count = models.PositiveIntegerField(default=0)  # boards that nobody had reviewed
    problems = models.JSONField(default=list)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name or f"Batch {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @property
    def scale(self) -> Scale:
        assert self.scale_fields, "a confirmed batch has a scale"
        return Scale(**self.scale_fields)

    @property
    def class_counts(self) -> dict[str, int]:
        """After mapping, commonest first."""
        counts: Counter[str] = Counter()
        for name, count in self.label_counts.items():
            counts[self.mapping.get(name, name)] += count
        return {name: count for name, count in counts.most_common() if name != IGNORE}


class DroppedFile(models.Model):
    """An image, a label file or a zip file as it arrived. These go when the batch is confirmed."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="dropped")
    path = models.TextField()
    file = models.FileField()

    def __str__(self) -> str:
        return self.path


class LabelledImage(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="images")
    path = models.TextField()
    file = models.FileField()
    width_px = models.PositiveIntegerField()
    height_px = models.PositiveIntegerField()
    classes = models.JSONField()
    outlines = models.JSONField()
    fingerprints = models.BinaryField()  # its own, then those of the scans that it was made from

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.path

    def sample(self, mapping: dict[str, str], folder: Path = Path()) -> Sample:
        outlines = [np.array(outline, float) for outline in self.outlines]
        return renamed(Sample(folder / self.path, self.classes, outlines), mapping)


class TrainingRecord(models.Model):
    """What a version and its ancestors learnt from here. It outlives the batches, which may be deleted."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True)
    fingerprints = models.BinaryField()

    def __str__(self) -> str:
        return f"Training images of {self.version}"
