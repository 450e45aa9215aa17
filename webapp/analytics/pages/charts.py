"""Plotly traces as plain data. `customdata` holds each point's link; charts.js gives them their common look."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.utils import timezone

from detection.derived import DERIVED_CLASSES
from webapp.analytics import bins
from webapp.analytics.figures.table import Row, Table
from webapp.analytics.figures.view import View

Chart = dict[str, Any]
_LINES_SHOWN = 6  # the rarer classes are a click away, in the legend
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star")
_STEPS = {"hour": (timedelta(hours=1), "%H:%M"), "day": (timedelta(days=1), "%-d %b"), "month": (None, "%b %Y")}


def column(rows: list[Row], key: str) -> list[Any]:
    return [row[key] for row in rows]


def _series(table: Table, key: str) -> Iterator[tuple[str, list[Row]]]:
    return ((escape(name), list(rows)) for name, rows in groupby(table.rows, itemgetter(key)))


def _wall_clock(starts: list[date]) -> list[str]:
    return [f"{timezone.localtime(at):%Y-%m-%d %H:%M}" if isinstance(at, datetime) else str(at) for at in starts]


def _time_axis(table: Table, view: View) -> dict[str, Any]:
    """At least a week of days or eight hours long, so that a first day's bar does not fill the chart."""
    step, ticks = _STEPS[view.step]
    axis: dict[str, Any] = {"type": "date", "tickformat": ticks}
    starts = column(table.rows, "start")
    if step and starts and max(starts) - min(starts) < 7 * step:
        last = datetime.fromisoformat(_wall_clock([max(starts)])[0])
        axis |= {"dtick": step.total_seconds() * 1000, "range": [str(last - 7.5 * step), str(last + step / 2)]}
    return axis


def grades_over_time(table: Table, view: View) -> Chart:
    step = _STEPS[view.step][0] or timedelta(days=30)
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": _wall_clock(column(rows, "start")),
            "y": column(rows, "boards"),
            "width": 800 * step.total_seconds(),
            "customdata": column(rows, "link"),
            "marker": {"color": rows[0]["colour"], "line": {"color": "#fff", "width": 0.5}},
            "hovertemplate": "%{x}: %{y:,} boards",
        }
        for name, rows in _series(table, "grade")
    ]
    yaxis = {"title": {"text": "Boards"}, "autorangeoptions": {"include": 5}}  # so that no tick is half a board
    return {"data": traces, "layout": {"barmode": "stack", "xaxis": _time_axis(table, view), "yaxis": yaxis}}


def rates_over_time(table: Table, view: View) -> Chart:
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers" if len(rows) < 60 else "lines",
            "name": name,
            "x": _wall_clock(column(rows, "start")),
            "y": column(rows, "share"),
            "text": [f"{row['boards']:,} of {row['searched']:,} boards" for row in rows],
            "customdata": column(rows, "link"),
            "line": {"color": rows[0]["colour"], "dash": "dot" if rows[0]["class"] in DERIVED_CLASSES else None},
            "marker": {"symbol": _SYMBOLS[rank % len(_SYMBOLS)], "size": 7},
            "visible": rank == 0 or (rank < _LINES_SHOWN and any(column(rows, "boards"))) or "legendonly",
            "hovertemplate": "%{x}: %{y:.1%}, %{text}",
        }
        for rank, (name, rows) in enumerate(_series(table, "defect"))
    ]
    yaxis = {"title": {"text": "Boards affected"}, "tickformat": ".2~%"}
    return {"data": traces, "layout": {"xaxis": _time_axis(table, view), "yaxis": yaxis}}


def _in_words(rows: list[Row]) -> list[str]:
    return [f"{row['bin']}: {row['defects']:,} on {row['boards']:,} boards" for row in rows]


def histogram(table: Table, view: View) -> Chart:
    trace = {
        "type": "bar",
        "x": column(table.rows, "bin"),
        "y": column(table.rows, "share"),
        "hovertext": _in_words(table.rows),
        "hoverinfo": "text",
        "customdata": column(table.rows, "link"),
        "marker": {"color": column(table.rows, "colour")},
    }
    yaxis = {"title": {"text": "Share of those found"}, "tickformat": ".0%"}
    return {"data": [trace], "layout": {"showlegend": False, "xaxis": {"type": "category"}, "yaxis": yaxis}}


def board_map(table: Table, view: View) -> Chart:
    lanes = [table.rows[start : start + bins.ALONG] for start in range(0, len(table.rows), bins.ALONG)]
    trace = {
        "type": "heatmap",
        "z": [column(lane, "share") for lane in lanes],
        "zmin": 0,
        "zmax": max(column(table.rows, "share")),  # Plotly ignores one bound without the other
        "hovertext": [_in_words(lane) for lane in lanes],
        "hoverinfo": "text",
        "texttemplate": "%{z:.0%}",
        "customdata": [column(lane, "link") for lane in lanes],
        "colorscale": [[0, "#faf5ea"], [1, table.rows[0]["colour"]]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    xaxis = {"tickvals": [0, bins.ALONG - 1], "ticktext": ["Leading end", "Trailing end"]}
    yaxis = {"tickvals": list(range(bins.ACROSS)), "ticktext": ["Margin", "Middle", "Margin"], "showgrid": False}
    return {
        "data": [trace],
        "layout": {"showlegend": False, "xaxis": xaxis, "yaxis": yaxis | {"autorange": "reversed"}},
    }
