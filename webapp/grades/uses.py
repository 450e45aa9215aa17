"""Where rule sets and price lists are in use: for the whole mill, a line or a lot."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from webapp.audit.log import record
from webapp.boards.models import Line, Lot
from webapp.grades.models import AnyVersion, RuleSetVersion
from webapp.grades.presets import default_rule_set
from webapp.grades.versions import locked_mill
from webapp.mill.models import Mill

MILL = "mill"
_LOTS_NAMED = 12


class Use(NamedTuple):
    key: str  # as forms name it
    label: str
    rows: QuerySet[Any]
    owner: Line | Lot | None = None  # if it is just one


def whole_mill() -> Use:
    return Use(MILL, "the whole mill", Mill.objects.filter(pk=1))


def use_by(owner: Line | Lot) -> Use:
    noun = type(owner).__name__.lower()
    return Use(f"{noun}-{owner.pk}", f"{noun} {owner}", type(owner).objects.filter(pk=owner.pk), owner)


def usual(model: type[AnyVersion]) -> AnyVersion | None:
    mill = Mill.load()
    return mill.rule_set or default_rule_set() if model is RuleSetVersion else mill.price_list


def uses_of(versions: Collection[AnyVersion]) -> list[Use]:
    """Of versions of one kind. Lots pile up over the years, so all but the newest are taken together."""
    if not versions:
        return []
    model = type(next(iter(versions)))
    named = {f"{model.field}__in": versions}
    lots = Lot.objects.filter(**named)
    newest = list(lots[:_LOTS_NAMED])
    owners: list[Line | Lot] = [*Line.objects.filter(**named), *newest]
    uses = [whole_mill()] * (usual(model) in versions) + list(map(use_by, owners))
    older = lots.filter(pk__lt=newest[-1].pk) if newest else lots
    if number := older.count():
        uses.append(Use("older-lots", f"{number:,} older lot{'s' * (number > 1)}", older))
    return uses


def superseded(version: AnyVersion) -> list[AnyVersion]:
    """The versions whose place it may take: its earlier ones, or the one that it is a copy of."""
    earlier: list[Any] = list(type(version).objects.filter(name=version.name, version__lt=version.version))
    return earlier or ([version.based_on] if version.based_on else [])


@transaction.atomic
def assign(version: AnyVersion, uses: Collection[Use], user: object, *, stop: bool = False) -> str:
    """Boards that are graded already stay as they are. Returns what the audit log says of it."""
    locked_mill()
    for use in uses:
        use.rows.update(**{version.field: None if stop else version})
    text = f"{version} is {'no longer' if stop else 'now'} used for {', '.join(use.label for use in uses)}."
    record(user, version.kind, text)
    return text


def grades_in_use() -> list[str]:
    pks = {pk for owner in (Line, Lot) for pk in owner.objects.order_by().values_list("rule_set", flat=True).distinct()}
    versions = [usual(RuleSetVersion), *RuleSetVersion.objects.filter(pk__in=pks - {None})]
    return list(dict.fromkeys(grade for version in versions if version for grade in version.grades))


def price_warnings(priced: list[str]) -> list[str]:
    """Grades are matched by name, so a misspelt one would leave its boards without a value."""
    graded, have = grades_in_use(), {grade.casefold() for grade in priced}
    unknown = [grade for grade in priced if grade.casefold() not in map(str.casefold, graded)]
    unpriced = [grade for grade in graded if grade.casefold() not in have]
    warnings = (
        (unknown, f"No rule set in use has the grade {{}}. Those in use are: {', '.join(graded)}."),
        (unpriced if priced else [], "There is no price for the grade {}, so such boards get no value."),
    )
    return [text.replace("{}", " or ".join(f"“{grade}”" for grade in grades), 1) for grades, text in warnings if grades]
