"""The grade mix. Grades of different rule sets are kept apart, and so are boards that were not seen whole."""

from collections import Counter, defaultdict
from datetime import date
from typing import Any, NamedTuple

from webapp.analytics.figures.table import COUNT, PERCENT, Column, Table
from webapp.analytics.figures.view import View, once
from webapp.analytics.totals.reading import add_up
from webapp.boards.filters import NO_GRADE
from webapp.display import INCOMPLETE, Shade, grade_label, grade_shade
from webapp.grades.models import RuleSetVersion

GradeKey = tuple[int, str] | None  # a rule set and one of its grades, or incomplete


class Grade(NamedTuple):
    label: str
    shade: Shade
    filters: dict[str, Any]


def grades_among(keys: set[GradeKey]) -> dict[GradeKey, Grade]:
    """Best first, with every grade of each rule set that occurs."""
    versions = list(RuleSetVersion.objects.filter(pk__in={key[0] for key in keys if key}))
    grades: dict[GradeKey, Grade] = {}
    for version in versions:
        whose = f" ({version.name} v{version.version})" if len(versions) > 1 else ""
        for grade in (*version.grades, ""):
            if grade or (version.pk, grade) in keys:
                filters = {"rules": version.pk, "grade": grade or NO_GRADE, "show": "whole"}
                grades[version.pk, grade] = Grade(
                    grade_label(grade) + whose, grade_shade(grade, version.grades), filters
                )
    return grades | ({None: Grade("Incomplete", INCOMPLETE, {"show": "incomplete"})} if None in keys else {})


@once
def _by_step(view: View) -> list[tuple[Grade, Counter[date]]]:
    counts: defaultdict[GradeKey, Counter[date]] = defaultdict(Counter)
    groups = add_up(view.scope, [view.step, "rule_set_id", "grade", "incomplete"])
    for (start, rule_set_id, grade, incomplete), sums in groups.items():
        counts[None if incomplete else (rule_set_id, grade)][start] += sums["boards"]
    only = view.scope.keys.get("grade")
    grades = grades_among(set(counts)).items()
    return [(grade, counts[key]) for key, grade in grades if key is None or only in (None, key[1])]


def mix(view: View) -> Table:
    everything = sum(counts.total() for _, counts in _by_step(view))
    rows = [
        {
            "grade": grade.label,
            "boards": counts.total(),
            "share": counts.total() / everything,
            "link": view.link(**grade.filters),
            "colour": grade.shade.fill,
            "ink": grade.shade.text,
        }
        for grade, counts in _by_step(view)
    ]
    columns = [Column("grade", "Grade"), Column("share", "Share", PERCENT), Column("boards", "Boards", COUNT)]
    return Table("Grade mix", columns, rows, bar="share")


def trend(view: View) -> Table:
    rows = [
        {
            "start": start,
            "grade": grade.label,
            "boards": boards,
            "link": view.link(**grade.filters, **view.at(start)),
            "colour": grade.shade.fill,
        }
        for grade, counts in _by_step(view)
        for start, boards in sorted(counts.items())
    ]
    columns = [Column("start", view.step.capitalize()), Column("grade", "Grade"), Column("boards", "Boards", COUNT)]
    return Table(f"Boards by grade, each {view.step}", columns, rows)
