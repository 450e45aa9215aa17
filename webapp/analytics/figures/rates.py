"""A class's rate rests only on the boards whose model is proven to find that class."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from webapp.analytics.totals.reading import Scope, add_up


class Rate(NamedTuple):
    searched: Counter[str]  # sums over the boards that were searched for the class
    found: Counter[str]  # and over those that have it


def class_rates(
    scope: Scope,
    measured: Mapping[int, frozenset[str]],
    by: Sequence[str] = (),
    of_searched: Sequence[str] = (),
    of_found: Sequence[str] = (),
) -> dict[str, dict[tuple[Any, ...], Rate]]:
    """By class, and then by group. For the scope's own class, if it has one."""
    rates: defaultdict[str, dict[tuple[Any, ...], Rate]] = defaultdict(dict)
    for key, sums in add_up(replace(scope, defect=""), ["model_version_id", *by], of_searched).items():
        for name in measured.get(key[0], ()):
            if scope.defect in ("", name):
                rates[name].setdefault(key[1:], Rate(Counter(), Counter())).searched.update(sums)
    found = add_up(scope, ["defect_class", "model_version_id", *by], of_found, classes=list(rates))
    for key, sums in found.items():
        # A group may have got its first board between the two queries.
        if key[0] in measured.get(key[1], ()) and (rate := rates[key[0]].get(key[2:])):
            rate.found.update(sums)
    for rate in (rate for groups in rates.values() for rate in groups.values()):
        rate.found["boards"] = min(rate.found["boards"], rate.searched["boards"])
    return dict(rates)


def merged(rates: Mapping[Any, Rate]) -> Rate:
    whole = Rate(Counter(), Counter())
    for rate in rates.values():
        whole.searched.update(rate.searched)
        whole.found.update(rate.found)
    return whole
