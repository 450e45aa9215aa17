"""Which of an evaluation's findings a link asks for."""

from typing import Any

from django import forms
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Abs
from django.http import Http404

from detection.classes import describe
from detection.metrics.shapes import ANGLE_BINS_DEG
from webapp.evaluation.models import Finding
from webapp.evaluation.tables import NOTHING, SIZE_LABELS

_RIGHT = Q(label_class=F("found_class"))
_SUREST, _LARGEST = F("confidence").desc(nulls_last=True), F("size_mm").desc()
_SHOWS: dict[str, tuple[str, Q, Any]] = {  # each with its order, worst first
    "": ("Defects", Q(), _LARGEST),
    "labels": ("Labels", ~Q(label_class=""), _LARGEST),
    "mistakes": ("Mistakes", ~_RIGHT, _LARGEST),
    "missed": ("Missed or misnamed", ~_RIGHT & ~Q(label_class=""), _LARGEST),
    "false": ("False alarms or misnamed", ~_RIGHT & ~Q(found_class=""), _SUREST),
    "angles": ("Angle errors", _RIGHT & Q(is_round=False), F("angle_error_deg").desc()),
    "round": ("Angle errors of near-round defects", _RIGHT & Q(is_round=True), F("angle_error_deg").desc()),
    "sizes": ("Size errors", _RIGHT, Abs("size_error_mm").desc()),
}


class Selection(forms.Form):
    show = forms.ChoiceField(choices=[(key, key) for key in _SHOWS], required=False)
    label, found, about = (forms.CharField(required=False) for _ in range(3))
    size = forms.IntegerField(min_value=0, max_value=len(SIZE_LABELS) - 1, required=False)
    angle = forms.IntegerField(min_value=0, max_value=len(ANGLE_BINS_DEG) - 1, required=False)

    def narrow(self, findings: QuerySet[Finding]) -> tuple[QuerySet[Finding], list[str]]:
        """With the words for what is left."""
        if not self.is_valid():
            raise Http404
        asked = self.cleaned_data
        title, condition, order = _SHOWS[asked["show"]]
        words = [title]
        for key, verb in (("label", "labelled"), ("found", "found")):
            if name := asked[key]:
                condition &= Q(**{f"{key}_class": "" if name == NOTHING else name})
                words.append(f"not {verb}" if name == NOTHING else f"{verb} as {describe(name).label}")
        if name := asked["about"]:
            condition &= Q(label_class=name) | Q(found_class=name)
            words.append(describe(name).label)
        if (at := asked["size"]) is not None:
            condition &= Q(size_bin=at)
            words.append(f"{SIZE_LABELS[at]} mm")
        if (at := asked["angle"]) is not None:
            condition &= Q(angle_error_deg__gte=ANGLE_BINS_DEG[at], angle_error_deg__lt=[*ANGLE_BINS_DEG, 91][at + 1])
            words.append(f"from {ANGLE_BINS_DEG[at]:g}°")
        return findings.filter(condition).order_by(order, "pk"), words
