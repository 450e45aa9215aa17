"""Numbers as people write them: with either decimal mark, grouped thousands, a currency or a unit."""

import math
import re
from dataclasses import dataclass

from detection.errors import InputError

_LONGEST = 60
_WRITTEN = re.compile(
    r"(?P<sign>[-+]?) ?(?:[^\W\d_]{0,3}[$£¥\u20a0-\u20bf]|[^\W\d_]{2,3}\.?)? ?(?P<late_sign>[-+]?)"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)(?:[.,]-?)?(?P<exponent>[eE][-+]?\d+)?"
    r" ?(?P<unit>(?![kK]$)(?:[^\W\d_]|[$£¥\u20a0-\u20bf%°\"'′″/])(?:[^\W\d_]|[$£¥\u20a0-\u20bf/. ]|(?<=[mtм])[23])*)?"
)
_BY_DECIMAL_MARK = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}([{grouping}' ]\d{{3}})+)([{mark}]\d+)?") for mark, grouping in (".,", ",.")
}


@dataclass(frozen=True)
class WrittenNumber:
    text: str
    unit: str
    readings: dict[str, float]  # by decimal mark; 1,234 has two that differ

    @property
    def mark(self) -> str | None:
        """The decimal mark that this number proves its writer to use."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    def value(self, usual_mark: str | None = None) -> float:
        values = sorted(set(self.readings.values()), key=abs)
        if not values:
            raise InputError(f"“{self.text[:_LONGEST]}” is not a number.")
        if len(values) == 1:
            return values[0]
        if usual_mark:
            return self.readings[usual_mark]
        raise InputError(
            f"“{self.text}” can be read in two ways. Write {values[1]:.0f} for thousands, "
            f"or {values[0]:.4f} for decimals."
        )


def written_number(text: str) -> WrittenNumber:
    text = " ".join(text.split())
    parts = _WRITTEN.fullmatch(text.replace("−", "-").replace("’", "'")) if len(text) <= _LONGEST else None
    if not parts or (parts["sign"] and parts["late_sign"]):
        return WrittenNumber(text, "", {})
    readings = {}
    for mark, pattern in _BY_DECIMAL_MARK.items():
        if pattern.fullmatch(parts["digits"]):
            plain = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(mark, ".")
            readings[mark] = float(parts["sign"] + parts["late_sign"] + plain + (parts["exponent"] or ""))
    return WrittenNumber(text, parts["unit"] or "", readings if all(map(math.isfinite, readings.values())) else {})
