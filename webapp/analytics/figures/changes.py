"""Control charts: each class's and each grade's share of the boards, against what is usual for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from django.utils import timezone

from webapp.analytics.figures.defects import named
from webapp.analytics.figures.grades import grades_among
from webapp.analytics.figures.rates import class_rates
from webapp.analytics.figures.table import COUNT, PERCENT, Column, Row, Table
from webapp.analytics.figures.view import View, once
from webapp.analytics.shifts import DAY, instant
from webapp.analytics.stats.control import CHART_SIGMAS, MIN_GROUPS, Usual
from webapp.analytics.totals.reading import Amounts, add_up
from webapp.boards.filters import NONE
from webapp.boards.models import Lot
from webapp.grades.models import RuleSetVersion
from webapp.rollout.models import Activation

BY_LOT_UP_TO_DAYS = 14
_SMALL_LOT = 30  # boards a day
Group = tuple[Any, ...]  # a day or a month, and perhaps a lot


@dataclass
class Series:
    id: str
    label: str
    colour: str
    filters: dict[str, Any]
    counts: dict[Group, tuple[int, int]]  # the boards that it counts and those that it rests on, in time order

    @cached_property
    def columns(self) -> Any:
        return np.array(list(self.counts.values())).T

    @cached_property
    def usual(self) -> Usual | None:
        return Usual.of(*self.columns)

    @cached_property
    def sigmas(self) -> Any:
        return self.usual.sigmas(*self.columns) if self.usual else np.zeros(len(self.counts))


@once
def point_name(view: View) -> str:
    """Lots of a handful of boards would have limits too wide to say anything."""
    if view.day_count > BY_LOT_UP_TO_DAYS:
        return view.step
    lots = add_up(replace(view.scope, defect="").without("grade"), ["day", "lot_id"])
    are_small = sum(sums["boards"] for sums in lots.values()) < _SMALL_LOT * len(lots)
    return "day" if are_small and len({day for day, _ in lots}) >= MIN_GROUPS else "lot"


def _by(view: View) -> list[str]:
    return ["day", "lot_id"] if point_name(view) == "lot" else [view.step]


@once
def class_series(view: View) -> list[Series]:
    series = []
    for name, rates in class_rates(view.scope, view.measured, _by(view)).items():
        counts = {group: (rates[group].found["boards"], rates[group].searched["boards"]) for group in sorted(rates)}
        series.append(Series(name, named(name)["defect"], named(name)["colour"], view.having(name), counts))
    return _oddest_first(series)


@once
def grade_series(view: View) -> list[Series]:
    """Each among the boards that were seen whole and graded by the same rules."""
    groups = add_up(view.scope.without("grade").where(incomplete=False), ["rule_set_id", "grade", *_by(view)])
    graded: defaultdict[int, Counter[Group]] = defaultdict(Counter)
    for key, sums in groups.items():
        graded[key[0]][key[2:]] += sums["boards"]
    series, none = [], Amounts()
    for of, grade in grades_among({key[:2] for key in groups}).items():
        if of and view.scope.keys.get("grade") in (None, of[1]):
            counts = {at: (groups.get(of + at, none)["boards"], size) for at, size in sorted(graded[of[0]].items())}
            series.append(Series(f"{of[0]}:{of[1]}", grade.label, grade.shade.fill, grade.filters, counts))
    return _oddest_first(series)


def _oddest_first(series: list[Series]) -> list[Series]:
    return sorted(series, key=lambda one: (-np.abs(one.sigmas).max(), one.id))


def control(view: View) -> Table:
    rows = []
    for series in (*class_series(view), *grade_series(view)):
        hits, boards = series.columns
        row = {"id": series.id, "what": series.label, "colour": series.colour, "latest": hits[-1] / boards[-1]}
        if series.usual:
            outside = {"above": series.sigmas > CHART_SIGMAS, "below": series.sigmas < -CHART_SIGMAS}
            row |= {"usual": series.usual.share} | {side: int(points.sum()) for side, points in outside.items()}
        rows.append(row | {"points": len(boards), "boards": int(hits.sum()), "link": view.link(**series.filters)})
    point = point_name(view)
    columns = [
        Column("what", "Defect or grade"),
        Column("usual", "Usually", PERCENT),
        Column("latest", f"Latest {point}", PERCENT, minor=True),
        Column("above", "Above", COUNT),
        Column("below", "Below", COUNT),
        Column("points", "Out of", COUNT, minor=True),
        Column("boards", "Boards", COUNT, minor=True),
    ]
    note = (
        f"How many {point}s lie outside the limits, as a few in 1,000 do by chance. Limits need {MIN_GROUPS} of them."
    )
    return Table("Outside the limits", columns, rows, note)


def points_of(view: View, series: Series) -> Iterator[Row]:
    ids = {group[1] for group in series.counts if len(group) > 1}
    lots = dict(Lot.objects.filter(pk__in=ids).values_list("pk", "name"))
    limits = [series.usual.limit(series.columns[1], side * CHART_SIGMAS).tolist() for side in (-1, 1) if series.usual]
    for at, ((start, *lot_id), (hits, boards)) in enumerate(series.counts.items()):
        lot = {"lot": lots.get(lot_id[0], NONE)} if lot_id else {}
        row = {"what": series.label, "start": start, "share": hits / boards, "boards": hits, "out_of": boards, **lot}
        if limits:
            row |= {"lower": limits[0][at], "upper": limits[1][at], "outside": abs(series.sigmas[at]) > CHART_SIGMAS}
        yield row | {"link": view.link(**series.filters, **view.at(start), **lot)}


def points(view: View) -> Table:
    columns = [
        Column("what", "Defect or grade"),
        Column("start", "Month" if view.step == "month" else "Day"),
        Column("lot", "Lot"),
        Column("share", "Share", PERCENT),
        Column("lower", "Lower limit", PERCENT),
        Column("upper", "Upper limit", PERCENT),
        Column("boards", "Boards", COUNT),
        Column("out_of", "Out of", COUNT),
    ]
    rows = [row for series in (*class_series(view), *grade_series(view)) for row in points_of(view, series)]
    return Table("Control charts", columns, rows)


@once
def marks(view: View) -> Table:
    """When a model was changed, and when each rule set first graded some of these boards."""
    first, last = view.days
    activations = Activation.objects.filter(at__gte=instant(first), at__lt=instant(last + DAY))
    rows = [
        {"day": timezone.localdate(change.at), "kind": "Model", "change": str(change)}
        for change in activations.select_related("line", "version")
        if change.line_id is None or view.scope.keys.get("line_id") in (None, change.line_id)
    ]
    begun: dict[int, Any] = {}
    for series in grade_series(view):
        begun[series.filters["rules"]] = next(iter(series.counts))[0]
    for rules in RuleSetVersion.objects.filter(pk__in=begun):
        if begun[rules.pk] > min(begun.values()):
            rows.append({"day": begun[rules.pk], "kind": "Rules", "change": f"First graded by {rules}"})
    columns = [Column("day", "When"), Column("kind", "What"), Column("change", "Change")]
    return Table("Changes of model and rules", columns, sorted(rows, key=lambda row: row["day"], reverse=True))
