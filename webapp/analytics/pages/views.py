from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from webapp.analytics.figures import changes, grades, sources, summary
from webapp.analytics.figures.defects import class_in_focus
from webapp.analytics.figures.table import Table
from webapp.analytics.figures.view import View
from webapp.analytics.figures.worst import worst_defects
from webapp.analytics.models import Shift
from webapp.analytics.pages import charts
from webapp.analytics.pages.control_chart import control_chart
from webapp.analytics.pages.frame import Context, dashboard
from webapp.analytics.pages.panels import Panel
from webapp.analytics.totals import recount
from webapp.analytics.totals.reading import Scope, add_up
from webapp.boards.models import Line, Lot
from webapp.display import mill_units
from webapp.evaluation.latest import latest_accuracy
from webapp.grades.models import RuleSetVersion
from webapp.mill.models import Mill
from webapp.registry.models import ModelVersion
from webapp.registry.versions import active_version


def _headline(view: View) -> Context:
    return summary.summary(view).rows[0]


@dashboard("overview")
def overview(request: HttpRequest, view: View) -> Context:
    mix = Panel.of(view, "grades")
    return {
        "headline": _headline(view),
        "unfinished": summary.unfinished(view),
        "links": {state: view.link(show=state) for state in ("waiting", "failed", "at_best")},
        "mix": mix,
        "commonest": max(mix.table.rows, key=lambda row: row["boards"], default=None),
        "grade_trend": Panel.of(view, "grade-trend", charts.grades_over_time),
        "class_trend": Panel.of(view, "class-trend", charts.rates_over_time),
        "classes": Panel.of(view, "classes"),
    }


@dashboard("now", hiding=("period", "from"))
def now(request: HttpRequest, view: View) -> Context:
    stints = summary.latest_shifts(view)
    context = {"wall": "wall" in request.GET, "has_shifts": Shift.objects.exists(), "updated": timezone.now()}
    if context["wall"] and request.session.get("on_wall") != (today := str(timezone.localdate())):
        request.session["on_wall"] = today  # a session that changes is renewed, so the screen stays logged in
    if not stints:
        return context
    this, last = [*summary.side_by_side(view, stints).rows, None][:2]
    hours = summary.shift_hours(view)
    return context | {
        "this": this,
        "last": last,
        "has_ended": stints[0].end <= timezone.now(),
        "mixes": [(stint, grades.mix(view.during(stint.start, stint.end))) for stint in stints],
        "hours": Panel(
            "shift-hours", hours, charts.grades_over_time(hours, view.during(stints[0].start, stints[0].end))
        ),
    }


@dashboard("defects")
def defects(request: HttpRequest, view: View) -> Context:
    classes = Panel.of(view, "classes")
    return {
        "headline": {"boards": any("boards" in row for row in classes.table.rows) or _headline(view)["boards"]},
        "classes": classes,
        "focus": class_in_focus(view),
        "trend": Panel.of(view, "class-trend", charts.rates_over_time),
        "sizes": Panel.of(view, "sizes", charts.histogram),
        "directions": Panel.of(view, "directions", charts.histogram),
        "positions": Panel.of(view, "positions", charts.board_map),
    }


@dashboard("costs")
def costs(request: HttpRequest, view: View) -> Context:
    headline = _headline(view)
    names = ("reasons", "losses", "trimming") if headline["priced"] else ("reasons",)
    return {"headline": headline} | {name: Panel.of(view, name) for name in names}


@dashboard("sources")
def sources_page(request: HttpRequest, view: View) -> Context:
    panels = {name: Panel.of(view, name) for name in ("suppliers", "lots", "species", "lines", "shifts")}
    lots = panels["lots"]
    lots.most_rows = 15
    for row in lots.table.rows[: lots.most_rows]:
        row["onward"] = row["lot_id"] and ("Report", reverse("lot-report", args=[row["lot_id"]]))
    for row in panels["suppliers"].table.rows:
        filters = {"period": ""} | view.filters | {"supplier": row["filter"]}
        row["onward"] = "Costs", f"{reverse('costs')}?{urlencode(filters)}"
    return panels | {"headline": {"boards": bool(panels["lines"].table.rows)}, "compared": sources.compared(view)[0]}


@dashboard("changes")
def changes_page(request: HttpRequest, view: View) -> Context:
    """One chart for a class and one for a grade: the one that was picked, or else the one that strays furthest."""
    control, drawn, point = Panel.of(view, "control"), [], changes.point_name(view)
    control.most_rows = len(control.table.rows)
    for row in control.table.rows:
        row["links"] = {"what": f"?{urlencode(request.GET.dict() | {'watch': row['id']})}"}
    for choices in filter(None, (changes.class_series(view), changes.grade_series(view))):
        series = next((series for series in choices if series.id == request.GET.get("watch")), choices[0])
        drawn.append(
            Panel("control-points", Table(f"{series.label}, each {point}", [], []), control_chart(series, view))
        )
    return {
        "headline": {"boards": bool(drawn)},
        "point": point,
        "strays": [row for row in control.table.rows if row.get("above") or row.get("below")],
        "has_limits": any("usual" in row for row in control.table.rows),
        "charts": drawn,
        "control": control,
        "marks": Panel.of(view, "model-and-rule-changes"),
    }


@dashboard("trust")
def trust(request: HttpRequest, view: View) -> Context:
    usual, line_id = active_version(), view.scope.keys.get("line_id")
    lines_of: dict[ModelVersion, list[str]] = {} if line_id else {usual: []}
    for line in Line.objects.select_related("model_version").filter(**({"pk": line_id} if line_id else {})):
        lines_of.setdefault(line.model_version or usual, []).append(line.name)
    return {
        "models": [(version, lines, latest_accuracy(version)) for version, lines in lines_of.items()],
        "inspected": summary.sums(view)["boards"],
        "states": Panel.of(view, "states"),
    }


def lot_report(request: HttpRequest, pk: int) -> HttpResponse:
    lot = get_object_or_404(Lot, pk=pk)
    view = View(Scope(keys={"lot_id__in": [lot.pk]}), {"lot": lot.name}, mill_units())
    used = add_up(view.scope, ["rule_set_id", "model_version_id"])
    context = {
        "lot": lot,
        "mill": Mill.load(),
        "view": view,
        "units": view.units,
        "filters": urlencode({"period": "", "lot": lot.name}),
        "headline": _headline(view),
        "rule_sets": RuleSetVersion.objects.filter(pk__in=[rule_set_id for rule_set_id, _ in used]),
        "models": ModelVersion.objects.filter(pk__in=[model_id for _, model_id in used]),
        "worst": list(worst_defects(lot, view)),
        "task": recount.running(),
    }
    panels = {name: Panel.of(view, name) for name in ("grades", "reasons", "classes", "losses")}
    return render(request, "analytics/lot_report.html", context | panels)
