"""Suppliers, lots, species, lines and shifts side by side, worst first."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from detection.classes import describe
from webapp.analytics.figures.rates import class_rates
from webapp.analytics.figures.table import COUNT, NOT_MEASURED, PERCENT, Column, Row, Table, ratio
from webapp.analytics.figures.view import View, once
from webapp.analytics.models import Shift
from webapp.analytics.shifts import DAY
from webapp.analytics.stats.intervals import interval, surely_at_least
from webapp.analytics.totals.reading import Amounts, Grouped, add_up
from webapp.boards.filters import NONE
from webapp.boards.models import Line, Lot
from webapp.display import grade_label

LOTS_OF_DAYS = 31  # a year at full rate has 18,000 lots
_KEYS = ("supplier", "species", "line_id", "shift_id")
_SUMS = ("low_grade", "priced", "value_cents")


def compared(view: View) -> tuple[str, dict[str, Any]]:
    """What the share is of, and the filters for those boards: the chosen defect, or else grade, or else low grades."""
    if view.scope.defect:
        return f"With {describe(view.scope.defect).label}", view.having(view.scope.defect)
    if "grade" in view.scope.keys:
        return grade_label(view.scope.keys["grade"]), {"show": "whole"}
    return "Low grade", {"show": "low_grade"}


def _count(view: View, by: Sequence[str]) -> Grouped:
    """Each group's sums, with the boards that the share is of as `hits`."""
    scope = view.scope
    if scope.defect:
        rates = class_rates(scope, view.measured, by, _SUMS).get(scope.defect, {})
        return {key: Amounts(searched, hits=found["boards"]) for key, (searched, found) in rates.items()}
    whole = scope.where(incomplete=False)
    groups = add_up(whole.without("grade"), by, _SUMS)
    of_grade = add_up(whole, by) if "grade" in scope.keys else None
    for key, sums in groups.items():
        hits = sums["low_grade"] if of_grade is None else of_grade.get(key, Amounts())["boards"]
        sums["hits"] = min(hits, sums["boards"])
    return groups


@once
def _by_every_key(view: View) -> Grouped:
    return _count(view, _KEYS)


def _by(view: View, key: str) -> dict[Any, Amounts]:
    groups: defaultdict[Any, Amounts] = defaultdict(Amounts)
    for keys, sums in _by_every_key(view).items():
        groups[keys[_KEYS.index(key)]].add(sums)
    return groups


def _table(view: View, title: str, what: str, groups: dict[Any, Amounts], name: Callable[[Any], Row]) -> Table:
    """`name` gives a source's `name`, and the value of the `filter` that picks it."""
    heading, filters = compared(view)
    overall = sum(sums["hits"] for sums in groups.values()) / max(1, sum(sums["boards"] for sums in groups.values()))
    rows: list[Row] = []
    for key, sums in groups.items():
        hits, boards, row = sums["hits"], sums["boards"], name(key)
        low, high = interval(hits, boards)
        row |= {"share": hits / boards, "low": low, "high": high, "boards": hits, "out_of": boards}
        row |= {"value": ratio(sums["value_cents"], sums["priced"]), "rank": surely_at_least(hits, boards, overall)}
        rows.append(row | {"link": view.link(**filters, **{what: row["filter"]})})
    rows.sort(key=lambda row: (-row["rank"], row["name"]))
    columns = [
        Column("name", what.capitalize()),
        Column("share", heading, PERCENT, missing=NOT_MEASURED),
        Column("low", "At least", PERCENT, minor=True),
        Column("high", "At most", PERCENT, minor=True),
        Column("boards", "Boards", COUNT, minor=True),
        Column("out_of", "Out of", COUNT),
    ]
    if any(row["value"] is not None for row in rows):
        columns.append(Column("value", "A board’s value", view.units.money, minor=True))
    return Table(title, columns, rows, bar="share")


def _typed(nothing: str) -> Callable[[str], Row]:
    return lambda text: {"name": text or nothing, "filter": text or NONE}


def _listed(names: dict[int, str], nothing: str) -> Callable[[int], Row]:
    return lambda pk: {"name": names.get(pk, nothing), "filter": pk or NONE}


def suppliers(view: View) -> Table:
    return _table(view, "Suppliers", "supplier", _by(view, "supplier"), _typed("No supplier"))


def species(view: View) -> Table:
    return _table(view, "Species", "species", _by(view, "species"), _typed("No species"))


def lines(view: View) -> Table:
    names = dict(Line.objects.values_list("pk", "name"))
    return _table(view, "Lines", "line", _by(view, "line_id"), _listed(names, "No line"))


def shifts(view: View) -> Table:
    names = dict(Shift.objects.values_list("pk", "name"))
    return _table(view, "Shifts", "shift", _by(view, "shift_id"), _listed(names, "Outside shifts"))


def lots(view: View) -> Table:
    title = "Lots"
    if view.day_count > LOTS_OF_DAYS and "lot" not in view.filters:
        view, title = view.since(view.days[1] - (LOTS_OF_DAYS - 1) * DAY), f"Lots of the last {LOTS_OF_DAYS} days"
    groups = {pk: sums for (pk,), sums in _count(view, ["lot_id"]).items()}
    known = {pk: about for pk, *about in Lot.objects.filter(pk__in=groups).values_list("pk", "name", "supplier")}

    def name(pk: int) -> Row:
        lot, supplier = known.get(pk, ("", ""))
        return _typed("No lot")(lot) | {"supplier": supplier, "lot_id": pk}

    table = _table(view, title, "lot", groups, name)
    table.columns.insert(1, Column("supplier", "Supplier", minor=True))
    return table
