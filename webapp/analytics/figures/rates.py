"""A class's rate rests only on the boards whose model is proven to find that class."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from webapp.analytics.totals.reading import Amounts, Scope, add_up


class Rate(NamedTuple):
    searched: Amounts  # sums over the boards that were searched for the class
    found: Amounts  # and over those that have it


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
            if scope.defect not in ("", name):
                continue
            if rate := rates[name].get(key[1:]):
                rate.searched.add(sums)
            else:
                rates[name][key[1:]] = Rate(Amounts(sums), Amounts())
    found = add_up(scope, ["defect_class", "model_version_id", *by], of_found, classes=list(rates))
    for key, sums in found.items():
        # A group may have got its first board between the two queries.
        if key[0] in measured.get(key[1], ()) and (rate := rates[key[0]].get(key[2:])):
            rate.found.add(sums)
    for rate in (rate for groups in rates.values() for rate in groups.values()):
        rate.found["boards"] = min(rate.found["boards"], rate.searched["boards"])
    return dict(rates)


def merged(rates: Mapping[Any, Rate]) -> Rate:
    whole = Rate(Amounts(), Amounts())
    for rate in rates.values():
        whole.searched.add(rate.searched)
        whole.found.add(rate.found)
    return whole
