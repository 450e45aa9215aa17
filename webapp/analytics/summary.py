"""The overview's figures, from the totals. Each comes with a link to the boards behind it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet, Sum
from django.urls import reverse
from django.utils import timezone

from detection.classes import DefectClass, describe
from webapp.analytics.models import Total
from webapp.boards.filters import NO_GRADE
from webapp.display import INCOMPLETE, Shade, grade_label, grade_shade
from webapp.grades.models import RuleSetVersion


@dataclass(frozen=True)
class View:
    """The filters in force, and whether time is shown by the hour or by the day."""

    filters: dict[str, str]
    hourly: bool

    def link(self, **more: Any) -> str:
        return f"{reverse('boards')}?{urlencode(self.filters | more)}"

    def step(self, at: datetime) -> datetime:
        """The start of the hour or day that a total lies in. In UTC, where an hour that repeats is two hours."""
        return (timezone.localtime(at).replace(minute=0) if self.hourly else at).astimezone(UTC)

    def during(self, start: datetime) -> dict[str, str]:
        end = start + timedelta(hours=1) if self.hourly else timezone.localtime(start) + timedelta(days=1)
        return {"since": start.isoformat(), "until": end.isoformat()}


@dataclass
class GradeShare:
    label: str
    shade: Shade
    filters: dict[str, Any]
    link: str
    by_step: Counter[datetime] = field(default_factory=Counter)
    share: float = 0

    @property
    def boards(self) -> int:
        return self.by_step.total()


@dataclass
class ClassRate:
    kind: DefectClass
    link: str
    searched: Counter[datetime] = field(default_factory=Counter)
    affected: Counter[datetime] = field(default_factory=Counter)
    defects: int = 0
    length_mm: int = 0

    @property
    def boards(self) -> int:
        return self.searched.total()

    @property
    def boards_affected(self) -> int:
        return self.affected.total()

    @property
    def share(self) -> float:
        return self.boards_affected / self.boards

    @property
    def per_metre(self) -> float:
        return 1000 * self.defects / max(1, self.length_mm)


def headline(totals: QuerySet[Total]) -> dict[str, float]:
    boards = totals.filter(defect_class="")
    sums = boards.aggregate(n=Sum("boards", default=0), mm=Sum("length_mm", default=0), found=Sum("defects", default=0))
    return {
        "boards": sums["n"],
        "metres": sums["mm"] / 1000,
        "defects_per_metre": 1000 * sums["found"] / max(1, sums["mm"]),
        "at_best": boards.filter(at_best=True).aggregate(n=Sum("boards", default=0))["n"],
    }


def grade_mix(totals: QuerySet[Total], view: View) -> list[GradeShare]:
    """Best grade first. Grades of different rule sets are kept apart, and so are boards that were not seen whole."""
    counts: defaultdict[tuple[int, str] | None, Counter[datetime]] = defaultdict(Counter)
    rows = totals.filter(defect_class="").values_list("scanned_at", "rule_set_id", "grade", "incomplete")
    for at, rule_set_id, grade, incomplete, boards in rows.annotate(n=Sum("boards")).filter(n__gt=0):
        counts[None if incomplete else (rule_set_id, grade)][view.step(at)] += boards
    versions = list(RuleSetVersion.objects.filter(pk__in={key[0] for key in counts if key}))
    mix = []
    for version in versions:
        whose = f" ({version.name} v{version.version})" if len(versions) > 1 else ""
        for grade in (*version.grades, ""):
            if grade or (version.pk, grade) in counts:
                filters = {"rules": version.pk, "grade": grade or NO_GRADE, "show": "whole"}
                shade = grade_shade(grade, version.grades)
                mix.append(
                    GradeShare(
                        grade_label(grade) + whose, shade, filters, view.link(**filters), counts[version.pk, grade]
                    )
                )
    if None in counts:
        mix.append(
            GradeShare("Incomplete", INCOMPLETE, {"show": "incomplete"}, view.link(show="incomplete"), counts[None])
        )
    everything = sum(part.boards for part in mix)
    for part in mix:
        part.share = part.boards / everything
    return mix


def class_rates(totals: QuerySet[Total], view: View) -> list[ClassRate]:
    """Commonest first. A rate rests on the boards whose model looks for that class."""
    rates: dict[str, ClassRate] = {}
    rows = totals.exclude(defect_class="").values_list("scanned_at", "defect_class")
    sums = rows.annotate(n=Sum("boards"), hit=Sum("affected"), found=Sum("defects"), mm=Sum("length_mm"))
    for at, name, boards, affected, defects, length_mm in sums.filter(n__gt=0):
        rate = rates.get(name) or rates.setdefault(name, ClassRate(describe(name), view.link(defect=name)))
        rate.searched[view.step(at)] += boards
        rate.affected[view.step(at)] += affected
        rate.defects += defects
        rate.length_mm += length_mm
    return sorted(rates.values(), key=lambda rate: (-rate.share, rate.kind.id))
