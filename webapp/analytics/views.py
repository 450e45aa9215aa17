from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from detection.derived import EDGE_WITHIN_MM, SMALL_UP_TO_MM
from webapp.analytics import charts, summary
from webapp.analytics.models import Total
from webapp.boards.filters import Scope
from webapp.boards.models import Board, Lot
from webapp.registry.versions import active_version

_USUAL_PERIOD = "14"


def overview(request: HttpRequest) -> HttpResponse:
    asked = {"period": _USUAL_PERIOD} | {name: request.GET[name] for name in Scope.base_filters if name in request.GET}
    view = summary.View({name: str(value) for name, value in asked.items() if value}, hourly=asked["period"] == "1")
    scope = Scope(view.filters, Total.objects.filter(span=Total.Span.QUARTER_HOUR if view.hourly else Total.Span.DAY))
    totals = scope.qs if scope.is_valid() else Total.objects.none()
    mix, rates = summary.grade_mix(totals, view), summary.class_rates(totals, view)
    unfinished = Scope(view.filters, Board.objects.exclude(status=Board.Status.DONE)).qs
    statuses = dict(unfinished.values_list("status").annotate(Count("pk")))
    failed = statuses.pop(Board.Status.FAILED, 0)
    measured, version = {rate.kind.id for rate in rates}, active_version()
    context = {
        "form": scope.form,
        "headline": summary.headline(totals),
        "mix": mix,
        "commonest": max(mix, key=lambda part: part.boards, default=None),
        "rates": rates,
        "not_measured": [name for name in version.card["classes"] if name not in measured],
        "derived": [name for name in version.derived_classes if name in measured],
        "edge_within_mm": EDGE_WITHIN_MM,
        "small_up_to_mm": SMALL_UP_TO_MM,
        "grades_chart": charts.grades_over_time(mix, view),
        "rates_chart": charts.rates_over_time(rates, view),
        "step": "hour" if view.hourly else "day",
        "waiting": sum(statuses.values()),
        "failed": failed,
        "links": {state: view.link(show=state) for state in ("inspected", "waiting", "failed")},
        "site_is_empty": not Board.objects.exists(),
        "generated": Lot.objects.filter(generated=True).exists(),
    }
    return render(request, "analytics/overview.html", context)
