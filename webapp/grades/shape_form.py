"""The part of the rule editor that adds, renames and removes grades and criteria."""

from typing import Any

from django import forms

from detection.errors import InputError
from detection.grading import RuleSet, table_of
from detection.grading.limit_table import MEASURED, TYPES
from detection.grading.reshaping import with_criterion, with_grades, without_criteria


class ShapeForm(forms.Form):
    prefix = "shape"

    new_grade = forms.CharField(label="New grade", max_length=200, required=False)
    below = forms.TypedChoiceField(label="Its place", coerce=int, required=False)
    types = forms.MultipleChoiceField(
        label="New criterion, for",
        choices=[choice for choice in TYPES.items() if choice[0] != "ignored"],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    measure = forms.ChoiceField(
        label="It limits", choices=[(id, hint.split(".")[0]) for id, (_, hint) in MEASURED.items()], initial="size"
    )
    sides = forms.ChoiceField(label="On", choices=[("faces", "faces"), ("edges", "edges")], initial="faces")
    removed = forms.MultipleChoiceField(label="Remove criteria", widget=forms.CheckboxSelectMultiple, required=False)

    def __init__(self, rules: RuleSet, data: Any = None) -> None:
        super().__init__(data)
        places = ["at the top", *(f"below {name}" for name in rules.grades)]
        self.fields["below"].choices = list(enumerate(places))  # type: ignore[attr-defined]
        self.fields["removed"].choices = [(row.id, row.label) for row in table_of(rules)]  # type: ignore[attr-defined]
        for place, name in enumerate(rules.grades):
            self.fields[f"grade-{place}"] = forms.CharField(
                label=f"Name of grade {name}", initial=name, max_length=200, required=False
            )

    def grade_names(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("grade-")]

    def reshaped(self, rules: RuleSet) -> RuleSet:
        if not self.is_valid():
            raise InputError("The changes to grades and criteria did not arrive whole. Load the page again.")
        asked = self.cleaned_data
        columns = [(asked[f"grade-{place}"], place) for place in range(len(rules.grades))]
        place = asked["below"] or 0
        columns.insert(place, (asked["new_grade"], max(place - 1, 0)))
        if not (columns := [column for column in columns if column[0]]):
            raise InputError("A rule set needs at least one grade.")
        if asked["types"]:
            rules = with_criterion(rules, asked["types"], asked["measure"], asked["sides"])
        return with_grades(without_criteria(rules, asked["removed"]), columns)
