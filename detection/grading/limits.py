"""One cell of a limit table, kept as a grader would write it: "10% + 20 mm", "25% up to 15 mm", "4 ?", "none"."""

import math
import re
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from detection.geometry import Floats

Form = Literal["any", "none", "count", "mm", "share"]

_HALF = 0.500001  # halves go up, even 25.05, whichever side of it the nearest float lies
_NUMBER = r"\d{1,6}(?:\.\d+)?"
_CAPPED = re.compile(rf"(?P<terms>.*?)(?: up to (?P<cap_mm>{_NUMBER}) ?mm)?")
_TERM = re.compile(rf"(?P<mm>{_NUMBER}) ?mm|(?P<percent>{_NUMBER}) ?%|(?P<part>\d{{1,6}})/(?P<whole>[1-9]\d{{0,5}})")


def to_tenth(value: float) -> float:
    return math.floor(value * 10 + _HALF) / 10


def to_tenths(values: Floats) -> Floats:
    return np.floor(values * 10 + _HALF) / 10


def with_decimal_point(text: str) -> str:
    """A comma before three digits may part thousands, so it is left to be refused."""
    return re.sub(r"(?<=\d),(?=\d{1,2}(?!\d))", ".", text)


@dataclass(frozen=True)
class Limit:
    text: str
    forms: frozenset[Form]
    unconfirmed: bool
    fixed: float = 0  # millimetres, or a count
    share: float = 0
    cap_mm: float = math.inf

    def allowance(self, whole: float) -> float:
        """The most that passes, where a share is a share of `whole`."""
        return math.inf if "any" in self.forms else to_tenth(min(self.fixed + self.share * whole, self.cap_mm))

    def looser_than(self, other: "Limit") -> bool:
        """Whether it allows more on a board of any size. "10%" against "15 mm" depends on the board."""
        return all(self.allowance(whole) > other.allowance(whole) for whole in (10, 100, 1000, 10_000))


def parse_limit(cell: object) -> Limit:
    if isinstance(cell, Limit):
        return cell
    unreadable = ValueError(f'{cell!r} is not a limit. Write one like "20 mm", "12.5%", "10% + 20 mm", "4" or "any"')
    if not isinstance(cell, str | int | float):
        raise unreadable
    written = with_decimal_point(" ".join(str(cell).lower().split()))
    body, unconfirmed = written.removesuffix("?").rstrip(), written.endswith("?")
    text = f"{body} ?" if unconfirmed else body
    if body in ("any", "none"):
        return Limit(text, frozenset({"any" if body == "any" else "none"}), unconfirmed)
    if re.fullmatch(r"\d{1,6}(\.0+)?", body):
        return Limit(text, frozenset({"count"}), unconfirmed, fixed=float(body))

    capped = _CAPPED.fullmatch(body)
    assert capped  # its first group takes any text
    amounts: dict[Form, float] = {}
    for written_term in capped["terms"].split("+"):
        term = _TERM.fullmatch(written_term.strip())
        form: Form = "mm" if term and term["mm"] else "share"
        if term is None or form in amounts:
            raise unreadable
        if term["part"]:
            amounts[form] = int(term["part"]) / int(term["whole"])
        else:
            amounts[form] = float(term["mm"]) if term["mm"] else float(term["percent"]) / 100
    if capped["cap_mm"]:
        amounts.setdefault("mm", 0)
    cap_mm = float(capped["cap_mm"] or math.inf)
    return Limit(text, frozenset(amounts), unconfirmed, amounts.get("mm", 0), amounts.get("share", 0), cap_mm)


Cell = Annotated[
    Limit, PlainValidator(parse_limit, json_schema_input_type=str), PlainSerializer(lambda limit: limit.text, str)
]
