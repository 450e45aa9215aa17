"""What QA says about a labelled batch."""

import re
from typing import Any

from django import forms

from detection.classes import CATALOGUE, class_id, describe
from detection.errors import InputError
from detection.evaluation.mapping import IGNORE
from detection.imaging.scale import MAX_MM_PER_PX, MIN_MM_PER_PX, Scale
from detection.labels.human_grades import read_human_grades
from detection.model_file import LOWEST_THRESHOLD
from detection.sheets import MAX_BYTES
from webapp.boards.models import AXIS_CHOICES, Board
from webapp.boards.terms import terms_in_force
from webapp.evaluation.models import Batch
from webapp.fields import Measure
from webapp.grades.models import RuleSetVersion
from webapp.registry.models import ModelVersion
from webapp.registry.versions import active_version


class PurposeForm(forms.ModelForm):
    name = forms.CharField(max_length=200)
    rule_set = forms.ModelChoiceField(RuleSetVersion.objects.all(), empty_label=None, label="Compare grades under")

    class Meta:
        model = Batch
        fields = ("name", "purpose", "rule_set")
        widgets = {"purpose": forms.RadioSelect}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["rule_set"] = terms_in_force(Board()).rule_set.pk


class FromBoardsForm(PurposeForm):
    unreviewed = forms.BooleanField(
        required=False,
        label="Also take boards that nobody has reviewed",
        help_text="Those are model-labelled, so the batch cannot be a reference.",
    )

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("unreviewed") and self.cleaned_data.get("purpose") == Batch.Purpose.REFERENCE:
            self.add_error("unreviewed", "A model cannot be measured against its own answers.")
        return self.cleaned_data


class ConfirmForm(PurposeForm):
    """It has one more field for each class name that the site's model does not know."""

    mm_per_px_x = Measure("mm per pixel, left to right", MIN_MM_PER_PX, MAX_MM_PER_PX, required=True)
    mm_per_px_y = Measure("mm per pixel, top to bottom", MIN_MM_PER_PX, MAX_MM_PER_PX, required=True)
    length_axis = forms.ChoiceField(
        choices=AXIS_CHOICES, widget=forms.RadioSelect, label="In the images, the board runs"
    )
    grades_file = forms.FileField(
        required=False, label="Human grades (optional)", help_text="A CSV or xlsx file with a board and a grade column."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        known = active_version().card["classes"]
        counts = self.instance.label_counts
        unknown = sorted(name for name in counts if counts[name] and name not in known)
        self.unknown = {f"class_{at}": name for at, name in enumerate(unknown)}
        for key, name in self.unknown.items():
            others = [(one, describe(one).title) for one in dict.fromkeys([*known, *CATALOGUE]) if one != name]
            own = [(name, "A new class of its own")] if len(name) <= 100 and name != IGNORE else []
            self.fields[key] = forms.ChoiceField(
                choices=[("", "Choose…"), *others, *own, (IGNORE, "Leave these labels out")],
                label=f"“{name}”, {counts[name]:,} label{'s' * (counts[name] != 1)}",
            )

    def class_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self.unknown]

    def clean_grades_file(self) -> dict[str, str]:
        file = self.cleaned_data["grades_file"]
        try:
            return read_human_grades(file.read(MAX_BYTES + 1), file.name) if file else {}
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def finished(self) -> tuple[Batch, Scale]:
        data, batch = self.cleaned_data, self.instance
        batch.mapping = {name: data[key] for key, name in self.unknown.items()}
        batch.human_grades = data["grades_file"] or batch.human_grades
        return batch, Scale(data["mm_per_px_x"], data["mm_per_px_y"], data["length_axis"])


class NamesForm(forms.Form):
    names = forms.CharField(
        widget=forms.Textarea({"rows": 8}), label="Class names", help_text="One a line, from class 0."
    )

    def __init__(self, *args: Any, needed: int) -> None:
        super().__init__(*args)
        self.needed = needed

    def clean_names(self) -> list[str]:
        names = [name.strip() for name in re.split(r"[\n,;]", self.cleaned_data["names"]) if class_id(name)]
        if len(names) < self.needed:
            raise forms.ValidationError(f"The labels need {self.needed} names, and here are {len(names)}.")
        return names


class VersionForm(forms.Form):
    version = forms.ModelChoiceField(ModelVersion.objects.all(), empty_label=None, label="Model version")


class ThresholdsForm(forms.Form):
    prefix = "threshold"

    def __init__(self, *args: Any, classes: list[str]) -> None:
        super().__init__(*args)
        self.fields = {
            name: forms.FloatField(min_value=LOWEST_THRESHOLD, max_value=0.99, required=False) for name in classes
        }
