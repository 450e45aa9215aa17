from pathlib import Path
from typing import Any

from django import forms

from detection.board import SIDES
from detection.errors import InputError
from detection.imaging.resample import MAX_LENGTH_MM
from detection.imaging.scale import MAX_MM_PER_PX, MIN_MM_PER_PX
from webapp.boards.models import AXIS_CHOICES, NAME_LENGTH, Line
from webapp.fields import Measure
from webapp.intake.cameras import line_named
from webapp.intake.files.folders import check_folder
from webapp.intake.files.names import compile_pattern
from webapp.intake.lots import LENGTHS_MM, WIDTHS_MM
from webapp.intake.models import Camera
from webapp.intake.models.camera import days_in_words

_KEEP_DAYS, _FOR_EVER = {1, 3, 7, 14, 30, 90, 180, 365}, "ever"
_MAX_ADVANCE_MM = MAX_LENGTH_MM // 4


class CameraForm(forms.ModelForm):
    line = forms.CharField(
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"list": "lines"}),
        help_text="The cameras of one line share board names. A new name starts a line.",
    )
    sides = forms.MultipleChoiceField(
        choices=[(side, side.capitalize()) for side in SIDES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label="Sides that it scans",
        help_text="A board’s result waits for these. With none ticked, it may send any and nothing waits.",
    )
    length_axis = forms.ChoiceField(
        choices=AXIS_CHOICES, widget=forms.RadioSelect, label="In the images, the board runs"
    )
    mm_per_px_x = Measure("mm per pixel, left to right", MIN_MM_PER_PX, MAX_MM_PER_PX)
    mm_per_px_y = Measure("mm per pixel, top to bottom", MIN_MM_PER_PX, MAX_MM_PER_PX)
    advance_mm = Measure(
        "Advance per frame, mm",
        -_MAX_ADVANCE_MM,
        _MAX_ADVANCE_MM,
        "For frames that overlap: the belt’s speed divided by the frame rate. Negative if the wood moves down, or to "
        "the right, in the image. Leave it empty if each frame begins where the last one ended.",
    )
    keep_days = forms.TypedChoiceField(
        coerce=lambda choice: None if choice == _FOR_EVER else int(choice),
        label="Keep full-size scans",
        help_text="After that, a preview, the defects and the statistics remain. A shorter time also applies to the "
        "scans that are stored already. Boards that QA has reviewed keep their scans.",
    )

    class Meta:
        model = Camera
        fields = ("name", "line", "sides", *Camera.SCALE_FIELDS, "folder", "keep_days", "silent_minutes")
        labels = {
            "mirrored": "Mirrored: the board’s long edges have changed places",
            "bayer": "Raw colour pattern",
            "folder": "Watched folder",
            "silent_minutes": "Alert after this many minutes of silence",
        }
        help_texts = {
            "name": "Also its user name for FTP.",
            "mirrored": "Usually so for the camera under the belt, so that both faces are measured from one edge.",
            "bayer": "As in the camera’s pixel format: Bayer GB 8 is Bayer GB.",
            "folder": "Only for a camera that writes into a folder: its full path on the server. Every image in it, "
            "now or later, is moved into Knotline.",
            "silent_minutes": "Only time within the mill’s shifts counts. Leave it empty for no alert.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        camera = self.instance
        days = sorted(_KEEP_DAYS | {camera.keep_days} - {None})
        kept = [("", "Choose…"), *((day, days_in_words(day).capitalize()) for day in days), (_FOR_EVER, "For ever")]
        self.fields["keep_days"].choices = kept  # type: ignore[attr-defined]
        self.fields["bayer"].choices = [("", "None: colour or grey images"), *self.fields["bayer"].choices[1:]]  # type: ignore[attr-defined]
        if camera.pk:
            self.initial.update(line=camera.line.name, keep_days=camera.keep_days or _FOR_EVER)

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if Camera.objects.in_any_case(name).exclude(pk=self.instance.pk).exists() and "name" in self.changed_data:
            raise forms.ValidationError("Another camera has this name.")
        return str(name)

    def clean_line(self) -> Line:
        return line_named(self.cleaned_data["line"])

    def clean_advance_mm(self) -> float | None:
        return self.cleaned_data["advance_mm"] or None

    def clean_folder(self) -> str:
        folder = self.cleaned_data["folder"].strip('"')
        try:
            if folder and folder != self.instance.folder:  # a mount that is down does not hold up other changes
                check_folder(Path(folder), self.instance)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return str(folder)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name, other in (("mm_per_px_x", "mm_per_px_y"), ("mm_per_px_y", "mm_per_px_x")):
            if data.get(other) and not data.get(name) and name not in self.errors:
                self.add_error(name, "Give both sizes of a pixel, or neither and calibrate the camera later.")
        return data

    def _get_validation_exclusions(self) -> set[str]:
        return {*super()._get_validation_exclusions(), "line"}  # type: ignore[misc]  # a new one is saved later


class PatternForm(forms.Form):
    name_pattern = forms.CharField(
        max_length=NAME_LENGTH,
        required=False,
        label="Pattern",
        widget=forms.TextInput({"placeholder": "{board}_{side}_{frame}"}),
        help_text="Made of {board}, {side}, {frame}, {lot}, {time}, / for folders and * for anything. With none, "
        "names are read as on the upload page.",
    )
    example = forms.CharField(max_length=300, required=False, label="Try it on this name")

    def clean_name_pattern(self) -> str:
        try:
            compile_pattern(pattern := self.cleaned_data["name_pattern"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return str(pattern)


class CalibrationForm(forms.Form):
    side = forms.IntegerField(widget=forms.HiddenInput)  # the one that was shown, since others may have come since
    known_width_mm = Measure("True width, mm", *WIDTHS_MM, "For an edge, the board’s thickness.", required=True)
    known_length_mm = Measure("True length, mm", *LENGTHS_MM)
    square_pixels = forms.BooleanField(required=False, label="The pixels are square, so the width is enough")

    def __init__(self, camera: Camera, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if camera.advance_mm:  # an area camera, whose advance gives the length
            del self.fields["known_length_mm"], self.fields["square_pixels"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "known_length_mm" in data and not (data["known_length_mm"] or data["square_pixels"]):
            self.add_error("known_length_mm", "Needed unless the pixels are square. A line-scan camera’s rarely are.")
        return data
