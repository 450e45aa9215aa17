"""The filter bar. It lives in the URL, and picks the same boards among the totals and among the boards themselves."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone

from detection.classes import describe, in_usual_order
from detection.derived import DERIVED_CLASSES
from webapp.analytics.bins import BINS
from webapp.analytics.models import Shift
from webapp.analytics.shifts import DAY, instant
from webapp.analytics.totals import findings
from webapp.analytics.totals.reading import Scope
from webapp.boards.models import HAS_RESULT, Board, Line, Lot
from webapp.display import grade_label
from webapp.grades.models import RuleSetVersion
from webapp.registry.models import ModelVersion
from webapp.registry.versions import detected_classes

Choices = list[tuple[Any, str]]
PERIODS = [("1", "Today"), *((str(days), f"Last {days} days") for days in (7, 14, 30, 90)), ("365", "Last year")]
NO_GRADE, NONE = "-", "(none)"  # the second asks for boards with no line, shift, lot, supplier or species
_IDS: dict[str, Any] = {"min_value": 1, "max_value": 2**31 - 1}


def _check_year(day: date) -> None:
    if not 1970 <= day.year <= 2999:
        raise forms.ValidationError("Give a year from 1970 to 2999.")


class State(NamedTuple):
    label: str
    boards: Q
    measure: str = ""  # the column of the totals that counts just these boards, if one does
    keys: Mapping[str, Any] = {}  # and the rows


UNFINISHED = ~Q(status=Board.Status.DONE)  # as its index has it, or SQLite would not use that
STATES = {
    "inspected": State("Inspected", HAS_RESULT, "boards"),
    "whole": State("Seen whole", HAS_RESULT & Q(incomplete=False), "boards", {"incomplete": False}),
    "incomplete": State("Incomplete", Q(incomplete=True), "boards", {"incomplete": True}),
    "at_best": State("Graded “at best”", Q(at_best=True), "at_best"),
    "low_grade": State("Low grade", Q(counted__low_grade=1), "low_grade"),
    "borderline": State("Borderline", Q(borderline=True), "borderline"),
    "reviewed": State("Reviewed", Q(reviewed_at__isnull=False), "reviewed"),
    "priced": State("Priced", Q(value_cents__isnull=False), "priced"),
    "losing": State("Lost value", Q(counted__losing=1), "losing"),
    "trimmable": State("Worth trimming", Q(counted__trimmable=1), "trimmable"),
    "off_size": State("Off nominal size", Q(off_size=True)),
    "waiting": State("Waiting", UNFINISHED & ~Q(status=Board.Status.FAILED)),
    "failed": State("Failed", UNFINISHED & Q(status=Board.Status.FAILED)),
}


def measured_classes() -> dict[int, frozenset[str]]:
    """What each model version is proven to find, by its id."""
    return {model.pk: model.checked_classes | set(model.derived_classes) for model in ModelVersion.objects.all()}


def _named(column: str) -> Choices:
    names = Lot.objects.exclude(**{column: ""}).order_by(column).values_list(column, flat=True).distinct()
    return [(name, name) for name in names]


def _grades() -> Choices:
    of_each = RuleSetVersion.objects.all()
    return [(grade, grade_label(grade)) for grade in dict.fromkeys(name for rules in of_each for name in rules.grades)]


def _classes() -> Choices:
    return [(name, describe(name).title) for name in in_usual_order({*detected_classes(), *DERIVED_CLASSES})]


class FilterForm(forms.Form):
    """The filters that every page shares. Dates replace the period. A list with nothing to choose from is not shown."""

    def __init__(self, query: Mapping[str, Any], usual_period: str = "") -> None:
        asked = {"period": usual_period, **dict(query.items())}
        has_dates = asked.get("from") or asked.get("to")
        super().__init__(asked | {"period": ""} if has_dates else asked)
        any_time = "These dates" if has_dates else "All time"
        lines, shifts = (list(model.objects.values_list("pk", "name")) for model in (Line, Shift))
        self._add_choice("period", "Period", any_time, PERIODS)
        for name in ("from", "to"):
            self._add(name, forms.DateField(widget=forms.DateInput({"type": "date"}), validators=[_check_year]))
        self._add_choice("line", "Line", "All lines", lines, "No line")
        self._add_choice("shift", "Shift", "All shifts", shifts, "Outside shifts")
        self._add("lot", forms.CharField(widget=forms.TextInput({"placeholder": "All lots"})))
        self._add_choice("supplier", "Supplier", "All suppliers", _named("supplier"), "No supplier")
        self._add_choice("species", "Species", "All species", _named("species"), "No species")
        self._add_choice("grade", "Grade", "All grades", [*_grades(), (NO_GRADE, grade_label(""))])
        self._add_choice("defect", "Defect", "Any or none", _classes())

    def _add(self, name: str, field: forms.Field) -> None:
        field.required, field.label = False, field.label or name.capitalize()
        self.fields[name] = field

    def _add_choice(self, name: str, label: str, everything: str, choices: Choices, none: str = "") -> None:
        widget = forms.Select if choices or self.data.get(name) else forms.HiddenInput
        choices = [("", everything), *choices, *([(NONE, none)] if none else [])]
        self._add(name, forms.ChoiceField(label=label, choices=choices, widget=widget))

    def clean(self) -> None:
        first, last = self.cleaned_data.get("from"), self.cleaned_data.get("to")
        if first and last and last < first:
            self.add_error("to", "This is before the first day.")

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """The filters in force."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}

    @cached_property
    def scope(self) -> Scope:
        chosen, keys = self.chosen, dict[str, Any]()
        for name in ("line", "shift"):
            if name in chosen:
                keys[f"{name}_id"] = 0 if chosen[name] == NONE else int(chosen[name])
        for name, none in (("supplier", NONE), ("species", NONE), ("grade", NO_GRADE)):
            if name in chosen:
                keys[name] = "" if chosen[name] == none else chosen[name]
        first = timezone.localdate() - (int(chosen["period"]) - 1) * DAY if "period" in chosen else chosen.get("from")
        scope = Scope(first, chosen.get("to"), keys, chosen.get("defect", ""))
        if not self.is_valid():
            return scope.where(lot_id__in=[])
        return scope.where(lot_id__in=_lots_named(chosen["lot"])) if "lot" in chosen else scope

    @property
    def lot_id(self) -> int | None:
        """If the filters name just one."""
        lots = self.scope.keys.get("lot_id__in", [])
        return lots[0] if len(lots) == 1 else None

    def in_words(self) -> str:
        shown = ((field, self.chosen[field.name]) for field in self.visible_fields() if field.name in self.chosen)
        labels = (
            {str(key): label for key, label in getattr(field.field, "choices", [])}.get(value)
            or f"{field.label} {value}"
            for field, value in shown
        )
        return ", ".join(labels)


def _lots_named(name: str) -> list[int]:
    """Letter case matters only where it tells two lots apart."""
    found = list(Lot.objects.filter(name=name).values_list("pk", flat=True))
    return found or ([0] if name == NONE else list(Lot.objects.in_any_case(name).values_list("pk", flat=True)))


class BoardFilterForm(FilterForm):
    def __init__(self, query: Mapping[str, Any]) -> None:
        super().__init__(query)
        self._add_choice("show", "Show", "All", [(key, state.label) for key, state in STATES.items()])
        self._add("name", forms.CharField(label="Board", widget=forms.TextInput({"placeholder": "Name"})))
        from_links = {
            "since": forms.DateTimeField(label="From", validators=[_check_year]),
            "until": forms.DateTimeField(label="Before", validators=[_check_year]),
            "rules": forms.IntegerField(label="Rule set", **_IDS),
            "upload": forms.IntegerField(label="Upload", **_IDS),
            "reason": forms.CharField(label="Main reason"),
            "bin": forms.ChoiceField(label="Defect", choices=[(name, name) for name in BINS]),
            "measured": forms.ChoiceField(label="Searched for the defect", choices=[("yes", "yes")]),
        }
        for name, field in from_links.items():
            field.widget = forms.HiddenInput()
            self._add(name, field)

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """Two of them say something of the chosen defect, and go when that does."""
        chosen = super().chosen
        return {name: value for name, value in chosen.items() if "defect" in chosen or name not in ("bin", "measured")}

    @cached_property
    def scope(self) -> Scope:
        scope, chosen = super().scope, self.chosen
        keys = {key: chosen[name] for name, key in (("rules", "rule_set_id"), ("reason", "reason")) if name in chosen}
        if "measured" in chosen:
            keys["model_version_id__in"] = [pk for pk, found in measured_classes().items() if scope.defect in found]
        return scope.where(**keys)

    def in_findings(self, column: str = "findings") -> Q:
        """What the filters ask of a counted board's defects."""
        defect, chosen = self.scope.defect, self.chosen
        if not defect:
            return Q()
        words = [chosen.get("bin"), "reason" in chosen and findings.BLAMED]
        words.append(chosen.get("show") == "losing" and findings.LOSING)
        asked = [(f"{column}__regex", findings.pattern(defect, word)) for word in words if word]
        return Q((f"{column}__contains", findings.opening(defect)), *asked)


class BoardFilter:
    """The boards that a URL's filters pick. If a filter is faulty there are none, and `form` says why."""

    def __init__(self, query: Mapping[str, Any], queryset: QuerySet[Board] | None = None) -> None:
        self.form = BoardFilterForm(query)
        self.data = self.form.data
        self.queryset = Board.objects.all() if queryset is None else queryset

    def is_valid(self) -> bool:
        return self.form.is_valid()

    @cached_property
    def qs(self) -> QuerySet[Board]:
        if not self.is_valid():
            return self.queryset.none()
        chosen = self.form.chosen
        own = {"since": "scanned_at__gte", "until": "scanned_at__lt", "upload": "upload_id", "name": "name__icontains"}
        return self.queryset.filter(
            boards_in(self.form.scope),
            self.form.in_findings("counted__findings"),
            STATES[chosen["show"]].boards if "show" in chosen else Q(),
            **{lookup: chosen[name] for name, lookup in own.items() if name in chosen},
        )


def boards_in(scope: Scope) -> Q:
    """The scope's days and keys as a condition on boards, with or without a result."""
    asked = Q(scanned_at__gte=instant(scope.first)) if scope.first else Q()
    if scope.last:
        asked &= Q(scanned_at__lt=instant(scope.last + DAY))
    for lookup, value in scope.keys.items():
        if lookup in ("supplier", "species"):
            asked &= Q((f"lot__{lookup}", value)) | (Q() if value else Q(lot=None))
        elif lookup in ("hour__gte", "hour__lt"):
            asked &= Q((lookup.replace("hour", "scanned_at"), value))
        elif lookup in ("shift_id", "reason"):
            asked &= Q((f"counted__{lookup}", value))
        elif (lookup, value) in (("line_id", 0), ("lot_id__in", [0])):
            asked &= Q((lookup.removesuffix("__in"), None))
        else:
            asked &= Q((lookup, value)) & (HAS_RESULT if lookup == "grade" else Q())
    return asked
