"""What changed from one version to another, in the words of the editors."""

from typing import Any, NamedTuple

from detection.classes import describe
from detection.grading import PriceList, Rules, options_of, table_columns, table_of, type_choices
from webapp.grades.models import AnyVersion, RuleSetVersion
from webapp.grades.prices.written import PER, SIZES, plain

Facts = dict[Any, tuple[str, str]]  # a label and a value, by whatever tells the fact from others
_ABSENT = ("", "not set")


class Difference(NamedTuple):
    what: str
    old: str
    new: str


def differences(old: AnyVersion, new: AnyVersion) -> list[Difference]:
    before, after = _facts(old), _facts(new)
    pairs = ((before.get(key, _ABSENT), after.get(key, _ABSENT)) for key in before | after)
    found = [Difference(now[0] or was[0], was[1], now[1]) for was, now in pairs if was[1] != now[1]]
    if not found and _unnamed(old) != _unnamed(new):
        return [Difference("Settings outside the table", "as exported before", "as imported")]
    return found


def _unnamed(version: AnyVersion) -> dict[str, Any]:
    if isinstance(version, RuleSetVersion):
        return version.rules.model_dump(exclude={"name", "title"})
    return version.prices.model_dump(exclude={"prices"})


def _facts(version: AnyVersion) -> Facts:
    return _rule_facts(version.rules) if isinstance(version, RuleSetVersion) else _price_facts(version.prices)


def _rule_facts(rules: Rules) -> Facts:
    facts: Facts = {"grades": ("Grades", ", ".join(rules.grades))}
    for row in table_of(rules):
        for column, cell in zip(table_columns(rules), row.cells, strict=True):
            facts[row.id, column] = (f"Grade {column}: {row.label}", cell.replace("?", "(unconfirmed)"))
    for option in options_of(rules):
        facts[option.id] = (option.label, dict(option.choices)[option.value])
    types = dict(type_choices(rules))
    for name, counts_as in rules.classes.items():
        facts["class", name, "type"] = (f"{describe(name).title} counts as", types[counts_as])
    return facts


def _price_facts(prices: PriceList) -> Facts:
    facts: Facts = {"unit": ("Prices are", PER[prices.unit])}
    for row in prices.prices:
        sizes = [f"{size} from {plain(mm)} mm" for size, mm in zip(SIZES, row.sizes_mm, strict=True) if mm]
        facts[row.grade, row.sizes_mm] = (", ".join([f"Grade {row.grade}", *sizes]), plain(row.price))
    facts["lengths"] = ("Allowed lengths, mm", " ".join(map(plain, prices.lengths_mm)) or "any")
    return facts | {"kerf": ("Kerf, mm", plain(prices.kerf_mm))}
