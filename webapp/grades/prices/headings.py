"""What the headings of a price sheet stand for, and in which units."""

import re
from typing import NamedTuple

from detection.errors import InputError
from webapp.grades.prices.written import MM_IN

_GRADE = "grade|quality|class|sort|sortierung|qualität|klasse|güte|choix|qualité|сорт"
_PRICE = "prices?|preis|prix|цена|rate"
_WORDS = {
    "grade": _GRADE,
    "thickness": "thickness|thick|thk|dicke|stärke|épaisseur|толщина",
    "width": "widths?|breite|largeur|ширина",
    "lengths": "allowed lengths",
    "length": "lengths?|länge|longueur|длина",
    "size": "size|dimensions?|section|abmessung|querschnitt|размер|сечение",
    "kerf": "kerf",
}
_FILLERS = {"from", "min", "minimum", "nominal", "name", "ab", "от"}
_UPPER_BOUNDS = {"to", "up", "max", "maximum", "under", "bis", "до"}
_CURRENCY = r"[$€£₽]|\b(?:eur|usd|gbp|cad|aud|nzd|sek|nok|dkk|chf|pln|czk|rub|uah|руб|грн)\b"
_PER = r"(?:/|\bper |\bpro |\bза )\s*"
_PRICE_UNITS = {
    "m3": r"\b[mм]\^?[3³]|\bcbm\b|\bcubic met",
    "mbf": r"\bmbf\b|\bmfbm\b|(?:thousand|1,?000) (?:board f|bf\b|bd)",
    "bf": _PER + r"(?:bf\b|bd\.? ?ft|board f)",
    "other": _PER + r"(?:[mм]\^?[2²]|[mм]\b(?!\^)|met(?:re|er)|lm\b|lfm\b|lf\b|ft|foot|sq|lin|piece|pc|each|stück|шт)",
}


class Heading(NamedTuple):
    text: str
    role: str  # a key of _WORDS, "price", "upper bound", or "" for anything else
    unit: str = ""


def heading(text: str) -> Heading:
    plain = text.casefold()[:200]
    for role, words in _WORDS.items():
        rest, found = re.subn(rf"\b(?:{words})\b", " ", plain.replace("_", " "))
        others = re.findall(r"\w+|[\"'″′”’]", rest)
        units = [word for word in others if word in MM_IN]
        if found and set(others) <= {*units, *_FILLERS, *_UPPER_BOUNDS}:
            # The last, as in "length in m".
            return Heading(text, "upper bound" if _UPPER_BOUNDS & set(others) else role, units[-1] if units else "")
    return Heading(text, "price" if re.search(rf"\b(?:{_PRICE})|{_CURRENCY}", plain) or price_units([text]) else "")


def price_units(texts: list[str]) -> set[str]:
    plain = " | ".join(texts).casefold().replace("_", " ")
    return {unit for unit, pattern in _PRICE_UNITS.items() if re.search(pattern, plain)}


def price_unit(*places: list[str]) -> str | None:
    """As the first of these groups of texts that names one has it."""
    units = next(filter(None, map(price_units, places)), set())
    if "other" in units or len(units) > 1:
        raise InputError("its prices must all be per m³, or all per thousand board feet. Say which in the heading.")
    return next(iter(units), None)


def currencies(texts: list[str]) -> set[str]:
    return {found.upper() for found in re.findall(_CURRENCY, " ".join(texts).casefold().replace("_", " "))}


def grade_name(text: str, known: list[str]) -> str:
    """ "Price, grade 1 (EUR/m³)" is grade 1. One that a rule set has is spelt as it is there."""
    spellings = {grade.casefold(): grade for grade in known}
    if text.casefold() in spellings:
        return spellings[text.casefold()]
    money = rf"[(\[]?(?:{_CURRENCY}|{_PER}(?:m3|m³|м3|м³|mbf|bf\b|thousand)|\b(?:m3|m³|mbf)\b).*"
    name = re.sub(rf"\b(?:{_GRADE}|{_PRICE})\b", "", re.sub(money, "", text[:200], flags=re.I), flags=re.I)
    name = name.strip(" ,:;.-") or text
    return spellings.get(name.casefold(), name)
