"""A control chart. Its points are evenly spaced, since one day may have fifty lots and the next none."""

from bisect import bisect_left
from datetime import date
from html import escape

from webapp.analytics.figures import changes
from webapp.analytics.figures.view import View
from webapp.analytics.pages.charts import Chart, column

_TICKS = 6
_GREY, _RED = "#7d8783", "#b3261e"


def control_chart(series: changes.Series, view: View) -> Chart:
    rows = list(changes.points_of(view, series))
    starts, outside = column(rows, "start"), [bool(row.get("outside")) for row in rows]
    days = [f"{day:%b %Y}" if view.step == "month" else f"{day.day} {day:%b}" for day in starts]
    words = (f"{day} {escape(row.get('lot', ''))}" for day, row in zip(days, rows, strict=True))
    traces: list[Chart] = [
        {
            "name": escape(series.label),
            "mode": "markers" if len(rows) > 100 else "lines+markers",
            "y": column(rows, "share"),
            "text": [f"{what}: {row['boards']:,} of {row['out_of']:,}" for what, row in zip(words, rows, strict=True)],
            "customdata": column(rows, "link"),
            "line": {"color": series.colour, "width": 1},
            "cliponaxis": False,
            "marker": {
                "color": [_RED if out else series.colour for out in outside],
                "symbol": ["x" if out else "circle" for out in outside],
                "size": [11 if out else 6 for out in outside],
                "line": {"color": "#414b48", "width": 0.5},
            },
            "hovertemplate": "%{y:.1%}, %{text} boards<extra></extra>",
        }
    ]
    if series.usual:
        rule: Chart = {"mode": "lines", "hoverinfo": "skip"}
        limit = rule | {"name": "Limits", "line": {"color": _GREY, "width": 1, "dash": "dot", "shape": "hvh"}}
        traces[:0] = [
            limit | {"y": column(rows, "lower"), "showlegend": False},
            limit | {"y": column(rows, "upper"), "fill": "tonexty", "fillcolor": "rgba(125, 135, 131, 0.08)"},
            rule | {"name": "Usual", "y": [series.usual.share] * len(rows), "line": {"color": _GREY, "width": 1}},
        ]
    firsts = [at for at, day in enumerate(days) if at == 0 or day != days[at - 1]]
    ticks = firsts[:: -(-len(firsts) // _TICKS)]
    layout = {
        "xaxis": {"tickvals": ticks, "ticktext": [days[at] for at in ticks]},
        "yaxis": {"title": {"text": "Share of boards"}, "tickformat": ".2~%"},
        "shapes": _marks(view, starts),
    }
    return {"data": traces, "layout": layout}


def _marks(view: View, starts: list[date]) -> list[Chart]:
    """A line before the first point of each day or month in which the model or the rules changed."""
    kinds: dict[int, set[str]] = {}
    for row in changes.marks(view).rows:
        day = row["day"].replace(day=1) if view.step == "month" else row["day"]
        kinds.setdefault(bisect_left(starts, day), set()).add(row["kind"])
    return [
        {
            **{"type": "line", "x0": at - 0.5, "x1": at - 0.5, "yref": "paper", "y0": 0, "y1": 1},
            "line": {"color": "#1c2624", "width": 1, "dash": "dash"},
            "label": {"text": f"{' and '.join(sorted(what))} changed", "textposition": "end", "xanchor": "right"},
        }
        for at, what in kinds.items()
    ]
