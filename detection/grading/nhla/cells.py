"""The cells of the NHLA table, kept as a grader would write them: "6 in", "SM/4 up to 4", "11 for SM 6-15"."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from detection.grading.limits import with_decimal_point

INCH_MM, FOOT_MM = 25.4, 304.8
MOST_CUTTINGS = 50  # stands for "any"

_N = r"(\d{1,4}(?:\.\d{1,4})?)"
_DIVISOR = r"([1-9]\d{0,2})"
_UNITS_MM = {"in": INCH_MM, "ft": FOOT_MM, "mm": 1}
_LENGTH = rf"{_N}(in|ft|mm)"
_cached = lru_cache(maxsize=1024)


def _squeezed(cell: str) -> str:
    text = with_decimal_point(cell.lower().removesuffix("?")).translate(str.maketrans("×–", "x-"))
    return "".join(text.split())


def _match(pattern: str, text: str) -> tuple[str, ...]:
    if not (match := re.fullmatch(pattern, text)):
        raise ValueError(text)
    return match.groups("")


@_cached
def length_mm(cell: str) -> float:
    number, unit = _match(_LENGTH, _squeezed(cell))
    return float(number) * _UNITS_MM[unit]


@_cached
def sizes_mm(cell: str) -> tuple[tuple[float, float], ...]:
    """Each smallest cutting's length and width."""
    pairs = [_match(r"(.+)x(.+)", size) for size in _squeezed(cell).split("or")]
    sizes = tuple((length_mm(length), length_mm(width)) for width, length in pairs)
    if not all(0 < width <= length for length, width in sizes):
        raise ValueError(cell)
    return sizes


@_cached
def units_per_sm(cell: str) -> float:
    return _yield(_match(rf"{_N}(?:x?sm)?", _squeezed(cell))[0])


def _yield(number: str) -> float:
    if not 0 < float(number) <= 12:  # 12 SM is the whole face
        raise ValueError(number)
    return float(number)


@_cached
def special_units(cell: str, surface_measure: int = 0) -> float | None:
    """Units for each SM, if the cell covers a board of this measure. "clear" is more than any cuttings can give."""
    if (text := _squeezed(cell)) == "none":
        return None
    found = None
    for part in text.split("and"):
        number, least, most = _match(rf"(?:clear|{_N}(?:sm)?)forsm(\d+)(?:-(\d+))?", part)
        units, measures = _yield(number) if number else math.inf, range(int(least), int(most or least) + 1)
        if not measures:
            raise ValueError(cell)
        found = units if surface_measure in measures else found
    return found


@_cached
def cuttings_allowed(cell: str, surface_measure: int = 0) -> int:
    if (text := _squeezed(cell)) == "any":
        return MOST_CUTTINGS
    if re.fullmatch(_DIVISOR, text):
        return min(int(text), MOST_CUTTINGS)
    added, divisor, most = _match(rf"(?:sm|\(sm\+(\d+)\))/{_DIVISOR}(?:upto{_DIVISOR})?", text)
    return max(1, min((surface_measure + int(added or 0)) // int(divisor), int(most or MOST_CUTTINGS), MOST_CUTTINGS))


@_cached
def yes(cell: str) -> bool:
    return _match("(yes|no)", _squeezed(cell)) == ("yes",)


class Amount(NamedTuple):
    """A limit on a defect: the greatest of its terms."""

    fixed_mm: float = 0
    inches_per_sm: float = 0
    share: float = 0

    def allowance(self, surface_measure: int, whole: float) -> float:
        return max(self.fixed_mm, self.inches_per_sm * surface_measure * INCH_MM, self.share * whole)


@_cached
def amount(cell: str) -> Amount:
    if (text := _squeezed(cell)) in ("any", "none"):
        return Amount(math.inf if text == "any" else 0)
    terms = []
    for term in text.split("or"):
        if "sm" in term:
            times, divisor = _match(rf"(?:{_N}x?)?sm(?:/{_DIVISOR})?", term)
            terms.append(Amount(inches_per_sm=float(times or 1) / int(divisor or 1)))
        else:
            terms.append(Amount(length_mm(term)) if term[-1:].isalpha() else share(term))
    return Amount(*map(max, zip(*terms, strict=True)))


@_cached
def share(cell: str) -> Amount:
    if (text := _squeezed(cell)) in ("any", "none"):
        return amount(text)
    percent, part, whole = _match(rf"{_N}%|(\d{{1,3}})/{_DIVISOR}", text)
    return Amount(share=float(percent) / 100 if percent else int(part) / int(whole))
