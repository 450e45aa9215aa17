"""The headline figures: for a period, for two shifts side by side, and for boards that need attention."""

from datetime import timedelta
from itertools import islice

from django.db.models import Count
from django.utils import timezone

from webapp.analytics.figures import grades
from webapp.analytics.figures.table import COUNT, PERCENT, Column, Row, Table, ratio
from webapp.analytics.figures.view import View, once
from webapp.analytics.models.parts import SUMS
from webapp.analytics.shifts import DAY, Calendar, Stint, instant
from webapp.analytics.totals import findings
from webapp.analytics.totals.reading import Amounts, total
from webapp.boards.filters import NO_GRADE, STATES, UNFINISHED, boards_in
from webapp.boards.models import Board

_LEAST_TIME = timedelta(minutes=5)  # a shift's first board says nothing of its rate


@once
def sums(view: View) -> Amounts:
    return total(view.scope, SUMS)


def summary(view: View) -> Table:
    return Table("Summary", _columns(view, sums(view)["priced"] > 0), [_figures(view)])


@once
def latest_shifts(view: View) -> list[Stint]:
    """The one that is running or has just ended, and the one before, by the end of the period."""
    now, last_day, shift_id = timezone.now(), view.scope.last, view.scope.keys.get("shift_id")
    stints = Calendar().begun_by(min(now, instant(last_day + DAY) - timedelta(seconds=1)) if last_day else now)
    return list(islice((stint for stint in stints if not shift_id or stint.shift_id == shift_id), 2))


def shifts_compared(view: View) -> Table:
    return side_by_side(view, latest_shifts(view))


def shift_hours(view: View) -> Table:
    stints = latest_shifts(view)
    return grades.trend(view.during(stints[-1].start, stints[0].end)) if stints else Table("No shifts", [], [])


def side_by_side(view: View, stints: list[Stint]) -> Table:
    rows = []
    for stint in stints:
        figures = _figures(view.during(stint.start, stint.end))
        worked = max(_LEAST_TIME, min(timezone.now(), stint.end) - stint.start)
        rate = figures["boards"] / (worked / timedelta(hours=1))
        rows.append(figures | {"shift": str(stint), "start": stint.start, "boards_per_hour": rate})
    own = [Column("shift", "Shift"), Column("boards_per_hour", "Boards an hour", COUNT._replace(decimals=1))]
    return Table("Shifts compared", own + _columns(view, any(row["value"] is not None for row in rows)), rows)


def _columns(view: View, priced: bool) -> list[Column]:
    units = view.units
    money = [
        Column("priced", "Boards priced", COUNT, minor=True),
        Column("value", "Value", units.money),
        Column("lost", "Lost to defects", units.money, minor=True),
        Column("trim_gain", "Trimming would gain", units.money, minor=True),
    ]
    return [
        Column("boards", "Boards", COUNT),
        Column("length", "Length", units.run, minor=True),
        Column("volume", "Volume", units.volume, minor=True),
        Column("low_grade_share", "Low grade", PERCENT),
        Column("defects_per_length", "Defects", units.run.per, minor=True),
        *(money if priced else []),
    ]


def _figures(view: View) -> Row:
    found = sums(view)
    whole = total(view.scope.where(incomplete=False), ["boards"])["boards"]
    money = {"value": "value_cents", "lost": "lost_cents", "trim_gain": "trim_cents"}
    return {
        **{name: found[name] for name in ("boards", "sized", "priced", "at_best", "low_grade", "losing", "trimmable")},
        **{key: found[column] if found["priced"] else None for key, column in money.items()},
        "whole": whole,
        "length": found["length_mm"],
        "volume": found["volume_mm3"] if found["sized"] else None,
        "low_grade_share": ratio(found["low_grade"], whole),
        "defects_per_length": ratio(found["defects"], found["length_mm"]),
        "link": view.link(show="inspected"),
        "links": {
            "low_grade_share": view.link(show="low_grade"),
            "priced": view.link(show="priced"),
            "lost": view.link(show="losing"),
            "trim_gain": view.link(show="trimmable"),
        },
    }


@once
def unfinished(view: View) -> dict[str, int]:
    boards = Board.objects.filter(UNFINISHED, boards_in(view.scope))
    if view.scope.defect:
        boards = boards.filter(counted__findings__contains=findings.opening(view.scope.defect))
    statuses = dict(boards.values_list("status").annotate(Count("pk")))
    return {"failed": statuses.pop(Board.Status.FAILED, 0), "waiting": sum(statuses.values())}


def states(view: View) -> Table:
    found, scope = sums(view), view.scope
    counts = unfinished(view) | {
        "incomplete": total(scope.where(incomplete=True), ["boards"])["boards"],
        "at_best": found["at_best"],
        "borderline": found["borderline"],
    }
    meanings = {
        "waiting": "Still arriving, or in the queue.",
        "failed": "No side could be inspected, or a worker gave up. Each board’s page says why.",
        "incomplete": "Part of a side was not seen. Such boards are counted apart, and not priced.",
        "at_best": "A side that the rules grade was not scanned, or not seen whole, so the board may be worse.",
        "borderline": "A small error in a size, or a defect that the model is unsure of, would change the grade.",
    }
    rows = [
        {"state": STATES[state].label, "boards": counts[state], "meaning": meaning, "link": view.link(show=state)}
        for state, meaning in meanings.items()
    ]
    if not scope.keys.get("grade"):
        meaning = "Below the lowest grade, or no side that the rules grade was scanned."
        boards = total(scope.where(grade=""), ["boards"])["boards"]
        rows.insert(2, {"state": "No grade", "boards": boards, "meaning": meaning, "link": view.link(grade=NO_GRADE)})
    columns = [Column("state", "State"), Column("boards", "Boards", COUNT), Column("meaning", "Meaning", minor=True)]
    return Table("Boards without a sure grade", columns, rows)
