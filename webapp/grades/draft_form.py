"""What the two editors share: a name, a table of text with faults at its cells, and a draft as the result."""

from typing import Any, NamedTuple

from django import forms
from pydantic import TypeAdapter, ValidationError

from detection.errors import InputError
from webapp.grades.models import Draft
from webapp.grades.versions import check_title

_TABLE = TypeAdapter(list[list[str]])


class Cell(NamedTuple):
    id: str
    heading: str
    text: str
    fault: str


class DraftForm(forms.Form):
    title = forms.CharField(label="Name", max_length=200)
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)  # the newest version when it was opened
    # The page sends its table as one field, because Django takes no more than a thousand.
    table_text = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, start: Draft, data: Any = None) -> None:
        newest = start.newest()
        super().__init__(data, initial={"title": start.title, "based_on": newest and newest.pk})
        self.start = start
        self.reshaped = False  # the table has other rows or columns now, which need a look
        self.typed: list[list[str]] = []
        self.faults: dict[tuple[int, int], str] = {}  # by row and column

    def check_shape(self, typed: list[list[str]]) -> bool:
        raise NotImplementedError

    def definition(self) -> dict[str, Any]:
        """Raises InputError, which needs no message if `faults` says what is wrong."""
        raise NotImplementedError

    def cells(self, row: int, texts: list[str], headings: list[str]) -> list[Cell]:
        return [
            Cell(f"cell-{row}-{column}", heading, text, self.faults.get((row, column), ""))
            for column, (heading, text) in enumerate(zip(headings, texts, strict=True))
        ]

    def clean_title(self) -> str:
        title = " ".join(self.cleaned_data["title"].split())
        try:
            check_title(self.start, title)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return title

    def clean(self) -> None:
        try:
            typed = _TABLE.validate_json(self.cleaned_data.get("table_text", ""))
        except ValidationError:
            typed = []
        if not typed or not self.check_shape(typed) or any("\0" in cell for row in typed for cell in row):
            raise forms.ValidationError("The table did not arrive whole. Load the page again.")
        self.typed = typed
        try:
            definition = self.definition()
        except InputError as error:
            raise forms.ValidationError(str(error) or "Nothing was saved. Correct the cells marked in red.") from error
        start = self.start
        self.draft = Draft(
            kind=start.kind,
            name=start.name,
            title=self.cleaned_data.get("title", ""),
            definition=definition,
            based_on_pk=self.cleaned_data.get("based_on") if start.name else start.based_on_pk,
        )
