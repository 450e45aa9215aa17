from typing import Any

from django import forms

from webapp.boards.models import Line, Lot
from webapp.evaluation.models import Batch
from webapp.fields import Measure
from webapp.registry.models import ModelVersion
from webapp.rollout.models import Trial

MAX_MODEL_BYTES = 512 * 2**20
MAX_MINUTES = 24 * 60
_CONFIRMED = Batch.objects.filter(confirmed_at__isnull=False).defer("human_grades", "problems")


class UploadForm(forms.Form):
    name = forms.CharField(max_length=100)
    model_file = forms.FileField(
        help_text="A .safetensors file from `knotline train`, or an Ultralytics .pt checkpoint."
    )
    batch = forms.ModelChoiceField(
        _CONFIRMED,
        required=False,
        empty_label="None",
        label="For a checkpoint: images like those it was trained on",
        help_text="They show how large and which way round it saw wood, and choose its thresholds.",
    )

    def clean_model_file(self) -> Any:
        if self.cleaned_data["model_file"].size > MAX_MODEL_BYTES:
            raise forms.ValidationError(f"The file is larger than {MAX_MODEL_BYTES // 2**20} MB.")
        return self.cleaned_data["model_file"]


class FineTuneForm(forms.Form):
    parent = forms.ModelChoiceField(ModelVersion.objects.all(), empty_label=None, label="Start from")
    batches = forms.ModelMultipleChoiceField(
        _CONFIRMED.filter(purpose=Batch.Purpose.TRAINING),
        widget=forms.CheckboxSelectMultiple,
        label="Learn from",
        help_text="Classes that the model lacks are added to it.",
        error_messages={"invalid_choice": "Only training batches can be learnt from. Reference batches never are."},
    )
    minutes = Measure(
        "Minutes", 0.25, MAX_MINUTES, "It gives way to inspection, so allow longer while the line runs.", required=True
    )
    name = forms.CharField(max_length=100, label="Name of the new version")


class PlaceForm(forms.Form):
    line = forms.ModelChoiceField(Line.objects.all(), required=False, empty_label="The whole site", label="Use it on")


class TrialForm(forms.ModelForm):
    percent = forms.IntegerField(min_value=1, max_value=100, initial=10, label="% of boards")
    line = forms.ModelChoiceField(Line.objects.all(), required=False, empty_label="All lines")

    class Meta:
        model = Trial
        fields = ("line", "percent")


class LotForm(forms.Form):
    lot = forms.CharField(widget=forms.TextInput({"placeholder": "Its name"}))

    def clean_lot(self) -> Lot:
        if lot := Lot.objects.named(self.cleaned_data["lot"]):
            return lot
        raise forms.ValidationError(f"There is no lot called {self.cleaned_data['lot']}.")
