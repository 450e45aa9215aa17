"""What the user says about a lot, and about an upload's scale."""

from typing import Any

from django import forms

from detection.imaging.scale import MAX_MM_PER_PX, MIN_MM_PER_PX, Scale
from webapp.boards.models import AXIS_CHOICES, NAME_LENGTH
from webapp.fields import Measure
from webapp.grades.models import RuleSetVersion
from webapp.intake.lots import LENGTHS_MM, THICKNESSES_MM, WIDTHS_MM, described_lot
from webapp.intake.models import Camera
from webapp.intake.uploads import Details

MODES = {
    "names": "By name: B17_top_3.jpg is frame 3 of the top of B17",
    "numbered": "Any number at the end of a name is a frame",
    "single": "Every image is a board of its own",
}
SCALE_SOURCES = {
    "camera": "A saved camera",
    "pixels": "Millimetres per pixel",
    "size": "The boards’ known width and length",
    "width": "The boards’ known width, with square pixels",
}
_NEEDS = {
    "camera": ("camera",),
    "pixels": ("mm_per_px_x", "mm_per_px_y", "length_axis"),
    "size": ("known_width_mm", "known_length_mm", "length_axis"),
    "width": ("known_width_mm", "square_pixels", "length_axis"),
}


class LotForm(forms.Form):
    lot = forms.CharField(max_length=NAME_LENGTH, help_text="A new name starts a lot; a known one adds to it.")
    supplier = forms.CharField(max_length=NAME_LENGTH, required=False)
    species = forms.CharField(max_length=NAME_LENGTH, required=False)
    length_mm = Measure("Nominal length, mm", *LENGTHS_MM)
    width_mm = Measure("Width, mm", *WIDTHS_MM)
    thickness_mm = Measure("Thickness, mm", *THICKNESSES_MM, help_text="Needed for volume and value.")
    rule_set = forms.ModelChoiceField(
        RuleSetVersion.objects.all(), required=False, empty_label="The line’s, or the mill’s"
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "lot" in data:
            self.described, faults = described_lot(data["lot"], data)
            for name, fault in faults.items():
                self.add_error(name, fault)
        return data


class DetailsForm(LotForm):
    mode = forms.ChoiceField(choices=MODES)
    scale_source = forms.ChoiceField(choices=SCALE_SOURCES, widget=forms.RadioSelect, label="Take the scale from")
    camera = forms.ModelChoiceField(Camera.objects.exclude(mm_per_px_x=None), required=False)
    mm_per_px_x = Measure("mm per pixel, left to right", MIN_MM_PER_PX, MAX_MM_PER_PX)
    mm_per_px_y = Measure("mm per pixel, top to bottom", MIN_MM_PER_PX, MAX_MM_PER_PX)
    known_width_mm = Measure("Known width, mm", *WIDTHS_MM)
    known_length_mm = Measure("Known length, mm", *LENGTHS_MM)
    square_pixels = forms.BooleanField(required=False, label="The pixels are square: round knots look round")
    length_axis = forms.ChoiceField(
        choices=AXIS_CHOICES, required=False, widget=forms.RadioSelect, label="In the images, the board runs"
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in _NEEDS.get(data.get("scale_source", ""), ()):
            if not data.get(name) and name not in self.errors:
                self.add_error(name, "Needed for the scale. Without one, nothing can be measured or graded.")
        return super().clean()

    def details(self) -> Details:
        data = self.cleaned_data
        mode, source = data["mode"], data["scale_source"]
        if source == "camera":
            return Details(mode, self.described, data["camera"].scale, data["camera"].line)
        if source == "pixels":
            return Details(mode, self.described, Scale(data["mm_per_px_x"], data["mm_per_px_y"], data["length_axis"]))
        length_mm = data["known_length_mm"] if source == "size" else None
        return Details(mode, self.described, data["length_axis"], None, data["known_width_mm"], length_mm)
