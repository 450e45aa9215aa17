"""Changes which columns and rows a limit table has."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import cast

from detection.grading.limit_table import TYPES
from detection.grading.loading import parse_rules
from detection.grading.rules import Measure, RuleSet


def with_grades(rules: RuleSet, columns: Sequence[tuple[str, int]]) -> RuleSet:
    """Each new column has a name, and takes the limits of the old column at that place."""
    document = rules.model_dump(mode="json")
    document["grades"] = [name for name, _ in columns]
    for criterion in document["criteria"]:
        criterion["limits"] = [criterion["limits"][place] for _, place in columns]
    return cast(RuleSet, parse_rules(document))


def without_criteria(rules: RuleSet, ids: Collection[str]) -> RuleSet:
    document = rules.model_dump(mode="json")
    kept = [criterion for criterion in document["criteria"] if criterion["id"] not in ids]
    return cast(RuleSet, parse_rules(document | {"criteria": kept}))


def with_criterion(rules: RuleSet, types: Sequence[str], measure: Measure, sides: str) -> RuleSet:
    """A last row that allows anything, until its limits are typed in."""
    document, on_edges = rules.model_dump(mode="json"), sides == "edges"
    start, taken = "_".join([*["edge"] * on_edges, types[0], measure]), {row.id for row in rules.criteria}
    row = {
        "id": next(id for number in count(1) if (id := f"{start}_{number}") not in taken),
        "label": " or ".join(TYPES[name] for name in types) + " on an edge" * on_edges,
        "limits": ["any"] * len(rules.grades),
    }
    document["criteria"].append(row | {"measure": measure, "types": types, "sides": sides})
    return cast(RuleSet, parse_rules(document))
