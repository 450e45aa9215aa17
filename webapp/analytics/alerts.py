"""Watches each line's latest boards for a defect, or a share of low grades, that has risen far above the usual."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from detection.classes import describe
from webapp.analytics.figures.rates import class_rates
from webapp.analytics.models import CountedBoard
from webapp.analytics.shifts import DAY
from webapp.analytics.stats.control import BASELINE_DAYS, WINDOW, Counts, Usual, baseline, is_alarming, is_calm
from webapp.analytics.totals import findings
from webapp.analytics.totals.reading import Scope, add_up
from webapp.boards.filters import measured_classes
from webapp.boards.models import Line
from webapp.display import grade_label, percent
from webapp.grades.models import RuleSetVersion
from webapp.notices.alerts import set_alert

_IDLE = timedelta(hours=2)  # a line with no board in so long has nothing new to judge
_LEAST_BOARDS = 100


class Watched(NamedTuple):
    what: str  # completes "12% of the last 450 boards on Line 1 ..."
    hits: int
    boards: int
    usual: Usual


def check_lines() -> None:
    now = timezone.now()
    scope = Scope(timezone.localdate() - BASELINE_DAYS * DAY, timezone.localdate())
    running = add_up(scope.during(now - _IDLE, now + _IDLE), ["line_id"])
    for line in Line.objects.filter(pk__in=[line_id for (line_id,) in running]):
        _check(line, scope.where(line_id=line.pk))


def _check(line: Line, scope: Scope) -> None:
    counted = CountedBoard.objects.filter(line_id=line.pk, day__range=(scope.first, scope.last))
    columns = ("hour", "model_version_id", "rule_set_id", "grade", "incomplete", "findings")
    latest = list(counted.order_by("-day", "-scanned_at").values_list(*columns, named=True)[:WINDOW])
    if not latest:
        return
    before = scope.where(hour__lt=latest[-1].hour)
    page = f"{reverse('changes')}?{urlencode({'line': line.pk})}"
    for name, watched in _classes(latest, before):
        _judge("defect_rate", f"{line.pk} {name}", line, watched, f"{page}&{urlencode({'watch': name})}")
    _judge("grade_mix", str(line.pk), line, list(_grades(latest, before)), page)


def _judge(kind: str, key: str, line: Line, watched: list[Watched], url: str) -> None:
    """One alert for all that is watched, about whatever has risen most. With nothing to watch it ends."""
    if alarming := [one for one in watched if is_alarming(one.usual, one.hits, one.boards)]:
        what, hits, boards, usual = max(alarming, key=lambda one: float(one.usual.sigmas(one.hits, one.boards)))
        text = (
            f"{percent(hits / boards)} of the last {boards} boards on {line} {what}. Usually {percent(usual.share)} do."
        )
        set_alert(kind, key, text, url)
    elif all(is_calm(one.usual, one.hits, one.boards) for one in watched):
        set_alert(kind, key, None)


def _watch(what: str, latest: list[bool], before: Counts) -> list[Watched]:
    usual = baseline(before)
    return [Watched(what, sum(latest), len(latest), usual)] if usual and len(latest) >= _LEAST_BOARDS else []


def _classes(latest: list[Any], before: Scope) -> Iterator[tuple[str, list[Watched]]]:
    measured = measured_classes()
    rates = class_rates(before, measured, ["hour", "lot_id"])
    for name in sorted(set().union(*measured.values())):
        counts: Any = {
            key: (found["boards"], searched["boards"]) for key, (searched, found) in rates.get(name, {}).items()
        }
        mark = findings.opening(name)
        has_it = [mark in row.findings for row in latest if name in measured.get(row.model_version_id, ())]
        yield name, _watch(f"have the defect “{describe(name).label}”", has_it, counts)


def _grades(latest: list[Any], before: Scope) -> Iterator[Watched]:
    """The share of each grade or worse, under the rules that the line now grades by."""
    rules = RuleSetVersion.objects.get(pk=latest[0].rule_set_id)
    grades = [row.grade for row in latest if row.rule_set_id == rules.pk and not row.incomplete]
    groups = add_up(before.where(rule_set_id=rules.pk, incomplete=False), ["grade", "hour", "lot_id"])
    for place, grade in enumerate([*rules.grades[1:], ""], 1):
        better, hits, boards = rules.grades[:place], Counter[Any](), Counter[Any]()
        for key, sums in groups.items():
            boards[key[1:]] += sums["boards"]
            hits[key[1:]] += sums["boards"] * (key[0] not in better)
        what = f"come out as {grade_label(grade)} or worse" if grade else "get no grade"
        yield from _watch(what, [its not in better for its in grades], {at: (hits[at], boards[at]) for at in boards})
