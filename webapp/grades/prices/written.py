"""The sizes in a price list, as mills write them: 150, 3.6 m, 4/4, 1 1/4", 100–150, 8' and up."""

import re

from detection.errors import InputError
from detection.numbers import written_number
from webapp.mill.models import Mill

SIZES = ("thickness", "width", "length")  # in the order of `Price.sizes_mm`
PER = {"m3": "per m³", "mbf": "per thousand board feet"}
MAX_GRADES = 50
MM_IN = {
    **dict.fromkeys(("mm", "мм"), 1),
    **dict.fromkeys(("cm", "см"), 10),
    **dict.fromkeys(("m", "м", "metres", "meters"), 1000),
    **dict.fromkeys(("in", "inch", "inches", '"', "″", "”"), 25.4),
    **dict.fromkeys(("ft", "foot", "feet", "'", "′", "’"), 304.8),
}
# No board is outside these, so a number that is was meant in another unit.
_LIKELY_MM = {"thickness": (3, 400), "width": (15, 1500), "length": (100, 30_000), "kerf": (0, 100)}
_FROM_NOTHING = re.compile(r"(?:any|all|random|[-–—])?$|<|≤|up to\b|under\b|max|bis\b|до\b")
_AND_MORE = re.compile(r"^(?:>=?|≥|from|min\.?|ab|от) ?| ?(?:\+|(?:and|&|or) (?:up|wider|longer|more))(?=[^\d]*$)")
_RANGE = re.compile(r"(?<=.) ?(?:[-–—…]|\.\.+|\bto\b) ?(?=\d)")
_SPACED_THOUSANDS = re.compile(r"(?<=\b\d) (?=\d{3}\b)")
_FRACTION = re.compile(r"(?:(\d{1,3})[ -])?(\d{1,3})/([1-9]\d?) ?(\D*)")


def usual_units(mill: Mill) -> dict[str, str]:
    if mill.units == Mill.Units.IMPERIAL:
        return {"thickness": "in", "width": "in", "length": "ft", "kerf": "in", "price": "mbf"}
    return dict.fromkeys((*SIZES, "kerf"), "mm") | {"price": "m3"}


def plain(number: float) -> str:
    """Never with three decimals, which could be read back as thousands."""
    text = f"{number:.5f}".rstrip("0").rstrip(".")
    return f"{text}0" if text[-4:-3] == "." else text


def size_text(mm: float | None, unit: str) -> str:
    return plain(mm / MM_IN[unit]) if mm else ""


def size_mm(size: str, text: str, unit: str) -> float | None:
    """The least size that the text covers, or None for any. `unit` serves if the text names none."""
    written = " ".join(text.casefold().split())
    if _FROM_NOTHING.match(written):
        return None
    written = _AND_MORE.sub("", written)
    least, *most = [written] if _FRACTION.fullmatch(written) else _RANGE.split(written, 1)
    if fraction := _FRACTION.fullmatch(least):
        whole, part, parts, named = fraction.groups("0")
        numbers, named = [int(whole) + int(part) / int(parts)], named or ("ft" if size == "length" else "in")
    else:
        read = written_number(least.replace("”", '"'))
        numbers = list(read.readings.values()) or [read.value()]  # which says that it is no number
        named = read.unit or (written_number(most[0]).unit if most else "")
    if (unit := named.strip(". ") or unit) not in MM_IN:
        raise InputError(f"“{text}” is not in mm, cm, m, in or ft.")
    low_mm, high_mm = _LIKELY_MM[size]
    for number in numbers:  # 2.400 has two readings, a thousand times apart, so only one can be likely
        if not (mm := round(number * MM_IN[unit], 2)) or low_mm <= mm <= high_mm:
            return mm or None
    raise InputError(f"{numbers[0]:g} {unit} is no likely {size}. Add its unit: mm, cm, m, in or ft.")


def lengths_mm(text: str, unit: str) -> list[float]:
    """In metric, 2,400 and 2 400 and 3,6 m are one length each, and 2400,2700 are two."""
    comma = "," if MM_IN[unit] in (MM_IN["in"], MM_IN["ft"]) else r"(?<=\d{3}),|(?<!\d),|,(?!\d)"
    listed = re.split(rf"(?:;|{comma})\s*|\s+(?=\d)", _SPACED_THOUSANDS.sub("", " ".join(text.split())))
    return sorted({mm for each in listed if (mm := size_mm("length", each, unit))})
