"""Plotly traces as plain data, for charts.js. `customdata` holds each point's link."""

from collections.abc import Sequence
from datetime import timedelta
from html import escape
from itertools import groupby, pairwise
from typing import Any

from django.utils import timezone

from detection.classes import describe
from detection.evaluation.figures import THRESHOLDS
from detection.metrics.bootstrap import OVERALL
from detection.metrics.shapes import ANGLE_BINS_DEG
from webapp.evaluation.models import Evaluation
from webapp.evaluation.tables import Shown

Chart = dict[str, Any]
_COLOURS = ("#1f5c4d", "#d55e00", "#0072b2", "#aa3377", "#e69f00", "#332288")
_DASHES = ("solid", "dash", "dot", "dashdot")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")


def precision_and_recall(shown: Shown) -> Chart:
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": escape(describe(name).title),
            "meta": name,
            "x": shown.report.curves[name].recall,
            "y": shown.report.curves[name].precision,
            "text": THRESHOLDS.tolist(),
            "customdata": [shown.link(show="mistakes", about=name)] * len(THRESHOLDS),
            "line": {"color": describe(name).colour, "width": 2, "dash": _DASHES[at % len(_DASHES)]},
            "hovertemplate": "From confidence %{text}: recall %{x:.0%}, precision %{y:.0%}",
        }
        for at, name in enumerate(shown.classes)
    ]
    axis = {"range": [0, 1.02], "tickformat": ".0%"}
    xaxis = axis | {"title": {"text": "Recall"}, "side": "top"}  # the legend is below
    return {"data": traces, "layout": {"xaxis": xaxis, "yaxis": axis | {"title": {"text": "Precision"}}}}


def angle_histogram(models: Sequence[Shown], name: str = OVERALL) -> Chart:
    bins = [f"{low:g}–{high:g}°" for low, high in pairwise([*ANGLE_BINS_DEG, 90])]
    traces = [
        {
            "type": "bar",
            "name": escape(str(shown.evaluation.version)),
            "x": bins,
            "y": shown.report.shapes[name].angle_histogram,
            "customdata": [shown.link(show="angles", label=name, angle=at) for at in range(len(bins))],
            "marker": {"color": _COLOURS[at], "pattern": {"shape": "/" * at}},
            "hovertemplate": "%{x}: %{y:,} defects",
        }
        for at, shown in enumerate(models)
        if not shown.report.why_no_angles and name in shown.report.shapes
    ]
    return {"data": traces, "layout": {"xaxis": {"type": "category"}, "yaxis": {"title": {"text": "Defects"}}}}


def over_time(evaluations: Sequence[Evaluation], figure: str, title: str) -> Chart:
    """A line for each version, with a point for each batch at the time when the batch was added."""
    measured = [one for one in evaluations if getattr(one, figure) is not None]
    traces = []
    for _, group in groupby(
        sorted(measured, key=lambda one: (-one.version_id, one.batch_id)), lambda one: one.version_id
    ):
        points = list(group)
        look = points[0].version_id
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": escape(str(points[0].version)),
                "x": [f"{timezone.localtime(one.batch.created_at):%Y-%m-%d %H:%M:%S}" for one in points],
                "y": [getattr(one, figure) for one in points],
                "text": [escape(str(one.batch)) for one in points],
                "customdata": [one.get_absolute_url() for one in points],
                "line": {"color": _COLOURS[look % len(_COLOURS)]},
                "marker": {"symbol": _SYMBOLS[look % len(_SYMBOLS)], "size": 9},
                "hovertemplate": "%{text}: %{y:.3f}",
            }
        )
    xaxis: dict[str, Any] = {"type": "date", "tickformat": "%-d %b %Y"}
    if times := sorted(timezone.localtime(one.batch.created_at) for one in measured):
        margin = max(timedelta(days=3), (times[-1] - times[0]) / 20)
        xaxis["range"] = [f"{times[0] - margin:%Y-%m-%d}", f"{times[-1] + margin:%Y-%m-%d}"]
    return {"data": traces, "layout": {"xaxis": xaxis, "yaxis": {"title": {"text": title}}}}


def losses(curve: Sequence[tuple[float, dict[str, float]]]) -> Chart:
    """Of a fine-tuning run, by the minute."""
    names = dict.fromkeys(name for _, point in curve for name in point)
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name.replace("cls", "class").replace("_", " ").capitalize(),
            "x": [minute for minute, _ in curve],
            "y": [point.get(name) for _, point in curve],
            "line": {"color": _COLOURS[at % len(_COLOURS)], "dash": _DASHES[at % len(_DASHES)]},
        }
        for at, name in enumerate(names)
    ]
    return {"data": traces, "layout": {"xaxis": {"ticksuffix": " min"}, "yaxis": {"title": {"text": "Loss"}}}}
