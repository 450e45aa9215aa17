"""Watches each line's latest boards for a defect, or a share of low grades, that has risen far above the usual."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from detection.classes import describe
from webapp.analytics.figures.rates import class_rates
from webapp.analytics.models import CountedBoard
from webapp.analytics.shifts import DAY
from webapp.analytics.stats.control import BASELINE_DAYS, WINDOW, Usual, baseline, is_alarming, is_calm
from webapp.analytics.totals import findings
from webapp.analytics.totals.reading import Scope, add_up
from webapp.boards.filters import measured_classes
from webapp.boards.models import Line
from webapp.display import grade_label, percent
from webapp.grades.models import RuleSetVersion
from webapp.notices.alerts import set_alert

_IDLE = timedelta(hours=2)  # a line with no board in so long has nothing new to judge
_LEAST_BOARDS = 100
_KEEP_SECONDS = 600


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
    rules, measured = RuleSetVersion.objects.get(pk=latest[0].rule_set_id), measured_classes()
    of_classes, of_grades = _usual_before(latest[-1].hour, scope, rules)
    page = f"{reverse('changes')}?{urlencode({'line': line.pk})}"
    for name in sorted(set().union(*measured.values())):
        mark = findings.opening(name)
        has_it = [mark in row.findings for row in latest if name in measured.get(row.model_version_id, ())]
        watched = _watch(f"have the defect “{describe(name).label}”", has_it, of_classes.get(name))
        _judge("defect_rate", f"{line.pk} {name}", line, watched, f"{page}&{urlencode({'watch': name})}")
    grades, watched = [row.grade for row in latest if row.rule_set_id == rules.pk and not row.incomplete], []
    for place, grade in enumerate([*rules.grades[1:], ""], 1):
        what = f"come out as {grade_label(grade)} or worse" if grade else "get no grade"
        watched += _watch(what, [its not in rules.grades[:place] for its in grades], of_grades[place - 1])
    _judge("grade_mix", str(line.pk), line, watched, page)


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


def _watch(what: str, latest: list[bool], usual: Usual | None) -> list[Watched]:
    return [Watched(what, sum(latest), len(latest), usual)] if usual and len(latest) >= _LEAST_BOARDS else []


def _usual_before(
    hour: datetime, scope: Scope, rules: RuleSetVersion
) -> tuple[dict[str, Usual | None], list[Usual | None]]:
    """Kept for a while, because a fortnight is slow to read and slow to change."""
    key = f"usual-{scope.keys['line_id']}-{rules.pk}-{hour.timestamp()}"
    if (usual := cache.get(key)) is None:
        before = scope.where(hour__lt=hour)
        cache.set(key, usual := (_of_classes(before), list(_of_grades(before, rules))), _KEEP_SECONDS)
    return usual[0], usual[1]


def _of_classes(before: Scope) -> dict[str, Usual | None]:
    return {
        name: baseline({key: (found["boards"], searched["boards"]) for key, (searched, found) in rates.items()})
        for name, rates in class_rates(before, measured_classes(), ["hour", "lot_id"]).items()
    }


def _of_grades(before: Scope, rules: RuleSetVersion) -> Iterator[Usual | None]:
    """The share that is worse than each grade."""
    groups = add_up(before.where(rule_set_id=rules.pk, incomplete=False), ["grade", "hour", "lot_id"])
    for place in range(1, len(rules.grades) + 1):
        better, hits, boards = rules.grades[:place], Counter[Any](), Counter[Any]()
        for key, sums in groups.items():
            boards[key[1:]] += sums["boards"]
            hits[key[1:]] += sums["boards"] * (key[0] not in better)
        yield baseline({at: (hits[at], boards[at]) for at in boards})
