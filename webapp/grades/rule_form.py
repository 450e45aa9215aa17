"""The editor of a rule set. It knows only the library's table view, so it serves every kind of rules."""

from typing import Any, NamedTuple

from django import forms

from detection.classes import describe
from detection.errors import InputError
from detection.grading import Row, TableError, edited, options_of, table_columns, table_of, type_choices
from webapp.grades.draft_form import Cell, DraftForm
from webapp.grades.models import Draft, RuleSetVersion
from webapp.grades.shape_form import ShapeForm
from webapp.registry.versions import detected_classes


class TypedRow(NamedTuple):
    row: Row
    cells: list[Cell]


class RuleForm(DraftForm):
    def __init__(self, start: Draft, data: Any = None) -> None:
        super().__init__(start, data)
        self.rules = RuleSetVersion(definition=start.definition).rules
        self.rows, self.columns = table_of(self.rules), table_columns(self.rules)
        self.shape = ShapeForm(self.rules, data) if self.rules.kind == "limits" else None
        for option in options_of(self.rules):
            self.fields[f"option-{option.id}"] = forms.ChoiceField(
                label=option.label, choices=option.choices, initial=option.value
            )
        detected = detected_classes()
        for name in dict.fromkeys([*detected, *self.rules.classes]):
            counts_as = self.rules.classes.get(name)
            self.fields[f"{'class' if name in detected else 'other'}-{name}"] = forms.ChoiceField(
                label=describe(name).title,
                choices=[("", "not set: affects no grade")] * (not counts_as) + type_choices(self.rules),
                initial=counts_as,
                required=False,
            )

    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {
            group: [field for field in self if field.name.startswith(f"{group}-")]
            for group in ("option", "class", "other")
        }

    def table(self) -> list[TypedRow]:
        typed = self.typed or [row.cells for row in self.rows]
        return [TypedRow(row, self.cells(at, typed[at], self.columns)) for at, row in enumerate(self.rows)]

    def check_shape(self, typed: list[list[str]]) -> bool:
        return [len(cells) for cells in typed] == [len(row.cells) for row in self.rows]

    def definition(self) -> dict[str, Any]:
        ids = [row.id for row in self.rows]
        try:
            rules = edited(
                self.rules,
                title=self.cleaned_data.get("title"),
                cells=dict(zip(ids, self.typed, strict=True)),
                classes=self._chosen("class") | self._chosen("other"),
                options=self._chosen("option"),
            )
        except TableError as error:
            self.faults = {(ids.index(row), column): fault for (row, column), fault in error.errors.items()}
            raise InputError from error
        if self.shape and rules.kind == "limits":
            typed, rules = rules, self.shape.reshaped(rules)
            self.reshaped = rules != typed
        return rules.model_dump(mode="json")

    def _chosen(self, group: str) -> dict[str, str]:
        named = ((name.partition("-"), value) for name, value in self.cleaned_data.items())
        return {name: value for (start, _, name), value in named if start == group and value}
