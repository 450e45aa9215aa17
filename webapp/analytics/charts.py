"""Plotly traces as plain data. `customdata` holds each point's link; charts.js gives them their common look."""

from datetime import datetime, timedelta
from html import escape
from typing import Any

from django.utils import timezone

from detection.derived import DERIVED_CLASSES
from webapp.analytics.summary import ClassRate, GradeShare, View

Chart = dict[str, Any]
_LINES_SHOWN = 6  # the rarer classes are a click away, in the legend
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star")


def _wall_clock(steps: list[datetime]) -> list[str]:
    return [f"{timezone.localtime(step):%Y-%m-%d %H:%M}" for step in steps]


def _time_axis(view: View, steps: set[datetime]) -> dict[str, Any]:
    """At least a week of days or eight hours long, so that a first day's bar does not fill the chart."""
    axis: dict[str, Any] = {"type": "date", "tickformat": "%H:%M" if view.hourly else "%-d %b"}
    step = timedelta(milliseconds=_step_ms(view))
    if steps and max(steps) - min(steps) < 7 * step:
        axis |= {"dtick": _step_ms(view), "range": _wall_clock([max(steps) - 7.5 * step, max(steps) + step / 2])}
    return axis


def _step_ms(view: View) -> int:
    return 3_600_000 * (1 if view.hourly else 24)


def grades_over_time(mix: list[GradeShare], view: View) -> Chart:
    traces = []
    for part in mix:
        steps = sorted(part.by_step)
        traces.append(
            {
                "type": "bar",
                "name": escape(part.label),
                "x": _wall_clock(steps),
                "y": [part.by_step[step] for step in steps],
                "width": 0.8 * _step_ms(view),
                "customdata": [view.link(**part.filters, **view.during(step)) for step in steps],
                "marker": {"color": part.shade.fill, "line": {"color": "#fff", "width": 1}},
                "hovertemplate": "%{x}: %{y:,} boards",
            }
        )
    xaxis = _time_axis(view, {step for part in mix for step in part.by_step})
    yaxis = {"title": {"text": "Boards"}, "autorangeoptions": {"include": 5}}  # so that no tick is half a board
    layout = {"barmode": "stack", "xaxis": xaxis, "yaxis": yaxis}
    return {"data": traces, "layout": layout}


def rates_over_time(rates: list[ClassRate], view: View) -> Chart:
    traces = []
    for rank, rate in enumerate(rates):
        steps = sorted(rate.searched)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers" if len(steps) < 60 else "lines",
                "name": escape(rate.kind.label.capitalize()),
                "x": _wall_clock(steps),
                "y": [rate.affected[step] / rate.searched[step] for step in steps],
                "text": [f"{rate.affected[step]:,} of {rate.searched[step]:,} boards" for step in steps],
                "customdata": [view.link(defect=rate.kind.id, **view.during(step)) for step in steps],
                "line": {
                    "color": rate.kind.colour,
                    "width": 2,
                    "dash": "dot" if rate.kind.id in DERIVED_CLASSES else None,
                },
                "marker": {"symbol": _SYMBOLS[rank % len(_SYMBOLS)], "size": 7},
                "visible": (rate.defects > 0 and rank < _LINES_SHOWN) or "legendonly",
                "hovertemplate": "%{x}: %{y:.0%}, %{text}",
            }
        )
    yaxis = {"title": {"text": "Boards affected"}, "tickformat": ".0%"}
    xaxis = _time_axis(view, {step for rate in rates for step in rate.searched})
    return {"data": traces, "layout": {"xaxis": xaxis, "yaxis": yaxis}}
