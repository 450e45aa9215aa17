"""Filters that live in the URL. Boards and totals name their fields alike, so a figure and its boards agree."""

from datetime import datetime, time, timedelta
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from detection.classes import CATALOGUE, describe
from detection.derived import DERIVED_CLASSES
from webapp.boards.models import Board, Defect, Line, Lot
from webapp.display import grade_label
from webapp.grades.models import RuleSetVersion
from webapp.registry.models import ModelVersion

Choices = list[tuple[Any, str]]
PERIODS = [("1", "Today"), ("7", "Last 7 days"), ("14", "Last 14 days"), ("30", "Last 30 days"), ("365", "Last year")]
NO_GRADE = "-"


def period_start(days: int) -> datetime:
    """The mill's midnight at the start of the period, which ends with today."""
    return timezone.make_aware(datetime.combine(timezone.localdate() - timedelta(days=days - 1), time()))


def _lines() -> Choices:
    return list(Line.objects.values_list("pk", "name"))


def _suppliers() -> Choices:
    names = Lot.objects.exclude(supplier="").order_by("supplier").values_list("supplier", flat=True).distinct()
    return [(name, name) for name in names]


def _grades() -> Choices:
    grades = dict.fromkeys(grade for version in RuleSetVersion.objects.all() for grade in version.grades)
    return [*((grade, grade_label(grade)) for grade in grades), (NO_GRADE, grade_label(""))]


def _classes() -> Choices:
    known = {name for names in ModelVersion.objects.values_list("card__classes", flat=True) for name in names}
    known |= set(DERIVED_CLASSES)
    return [
        (name, describe(name).label.capitalize())
        for name in dict.fromkeys([*CATALOGUE, *sorted(known)])
        if name in known
    ]


class _IdFilter(filters.NumberFilter):
    field_class = forms.IntegerField


class Scope(filters.FilterSet):
    """Which boards: the filters that every page shares."""

    period = filters.ChoiceFilter(choices=PERIODS, empty_label="All time", method="in_period", label="Period")
    line = filters.ChoiceFilter("line_id", choices=_lines, empty_label="All lines", label="Line")
    supplier = filters.ChoiceFilter(
        choices=_suppliers, empty_label="All suppliers", method="from_supplier", label="Supplier"
    )
    lot = filters.CharFilter(method="in_lot", label="Lot", widget=forms.TextInput({"placeholder": "All lots"}))

    def in_period(self, rows: QuerySet[Any], name: str, days: str) -> QuerySet[Any]:
        return rows.filter(scanned_at__gte=period_start(int(days)))

    def from_supplier(self, rows: QuerySet[Any], name: str, supplier: str) -> QuerySet[Any]:
        return rows.filter(lot_id__in=Lot.objects.filter(supplier=supplier).values("pk"))

    def in_lot(self, rows: QuerySet[Any], name: str, lot: str) -> QuerySet[Any]:
        return rows.filter(lot_id__in=Lot.objects.filter(name__iexact=lot).values("pk"))


_SHOW: dict[str, tuple[str, dict[str, Any]]] = {
    "inspected": ("Inspected", {"rule_set__isnull": False}),
    "whole": ("Seen whole", {"rule_set__isnull": False, "incomplete": False}),
    "incomplete": ("Incomplete", {"incomplete": True}),
    "off_size": ("Off nominal size", {"off_size": True}),
    "waiting": ("Waiting", {"status__in": [Board.Status.RECEIVING, Board.Status.QUEUED]}),
    "failed": ("Failed", {"status": Board.Status.FAILED}),
}


class BoardFilter(Scope):
    grade = filters.ChoiceFilter(choices=_grades, empty_label="All grades", method="of_grade", label="Grade")
    defect = filters.ChoiceFilter(choices=_classes, empty_label="Any or none", method="with_defect", label="Defect")
    show = filters.ChoiceFilter(
        choices=[(key, label) for key, (label, _) in _SHOW.items()], empty_label="All", method="in_state", label="Show"
    )
    name = filters.CharFilter(lookup_expr="icontains", label="Board", widget=forms.TextInput({"placeholder": "Name"}))
    # Set by links from charts and uploads.
    since = filters.IsoDateTimeFilter("scanned_at", "gte", widget=forms.HiddenInput, label="From")
    until = filters.IsoDateTimeFilter("scanned_at", "lt", widget=forms.HiddenInput, label="Before")
    rules = _IdFilter("rule_set_id", widget=forms.HiddenInput, label="Rule set")
    upload = _IdFilter("upload_id", widget=forms.HiddenInput, label="Upload")

    def of_grade(self, boards: QuerySet[Board], name: str, grade: str) -> QuerySet[Board]:
        return boards.filter(grade="", rule_set__isnull=False) if grade == NO_GRADE else boards.filter(grade=grade)

    def with_defect(self, boards: QuerySet[Board], name: str, defect_class: str) -> QuerySet[Board]:
        of_class = Q(defect_class=defect_class)
        if defect_class in DERIVED_CLASSES:
            of_class |= Q(**{defect_class: True})
        return boards.filter(Exists(Defect.objects.filter(of_class, side__board=OuterRef("pk"))))

    def in_state(self, boards: QuerySet[Board], name: str, state: str) -> QuerySet[Board]:
        return boards.filter(**_SHOW[state][1])
