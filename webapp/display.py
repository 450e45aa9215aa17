"""Template tags that give each class and grade one name and one colour everywhere, and each amount its unit."""

from typing import Any, NamedTuple

from django import template
from django.forms import BoundField
from django.utils.html import format_html

from detection.classes import DefectClass, describe
from webapp.boards.models import Board
from webapp.mill.models import Mill
from webapp.units import Unit, Units, units_of

register = template.Library()


class Shade(NamedTuple):
    fill: str
    text: str


# Best to worst. Blue to orange keeps its order for colour-blind readers.
_GRADE_SHADES = (
    Shade("#1d4e89", "#fff"),
    Shade("#5b9bd0", "#0d1b26"),
    Shade("#c3dcee", "#0d1b26"),
    Shade("#f4bd6a", "#0d1b26"),
    Shade("#b5541c", "#fff"),
)
NO_GRADE, INCOMPLETE = Shade("#4a4a4a", "#fff"), Shade("#b9bec4", "#0d1b26")
_CONTROL_STYLES = {
    "select": "form-select",
    "checkbox": "form-check-input",
    "radioselect": "",
    "checkboxselectmultiple": "",
}


def grade_shade(grade: str, grades: list[str]) -> Shade:
    if grade not in grades:
        return NO_GRADE
    return _GRADE_SHADES[round(grades.index(grade) / max(1, len(grades) - 1) * (len(_GRADE_SHADES) - 1))]


def grade_label(grade: str) -> str:
    return f"Grade {grade}" if grade else "No grade"


@register.inclusion_tag("parts/grade.html")
def grade_badge(board: Board) -> dict[str, Any]:
    if board.rule_set is None:
        return {"board": board}
    label = "Below grade" if board.verdict.get("below_lowest") else grade_label(board.grade)
    return {"board": board, "label": label, "shade": grade_shade(board.grade, board.rule_set.grades)}


@register.filter
def defect_class(name: str) -> DefectClass:
    return describe(name)


@register.filter
def found_classes(board: Board) -> list[tuple[DefectClass, int]]:
    counts = sorted(board.defect_counts.items(), key=lambda item: -item[1])
    return [(describe(name), count) for name, count in counts if count]


@register.filter
def percent(share: float | None) -> str:
    if not isinstance(share, int | float):
        return "–"
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


@register.simple_tag
def mill_units() -> Units:
    """`{% mill_units as units %}`, and then `{{ board.width_mm|amount:units.size }}`."""
    return units_of(Mill.load())


@register.filter
def amount(stored: float | None, unit: Unit) -> str:
    """Millimetres, mm², mm³ or cents in the mill's unit, with its symbol."""
    return unit.text(stored) if isinstance(stored, int | float) else "–"


@register.filter
def big_amount(stored: float | None, unit: Unit) -> str:
    """For a card, where the symbol is set smaller."""
    return format_html("{} <span>{}</span>", number(stored, unit), "" if stored is None else unit.symbol)


@register.filter
def number(stored: float | None, unit: Unit) -> str:
    """The same without the symbol, for a column whose heading has it."""
    return unit.number(stored) if isinstance(stored, int | float) else "–"


@register.filter
def per(count_per_stored: float | None, unit: Unit) -> str:
    return number(count_per_stored, unit.per)


@register.inclusion_tag("parts/field.html")
def field(bound: BoundField, wrapper: str = "mb-3") -> dict[str, Any]:
    kind = bound.widget_type
    style = _CONTROL_STYLES.get(kind, "form-control")
    control = bound.as_widget(attrs={"class": style + " is-invalid" * bool(style and bound.errors)})
    return {"field": bound, "kind": kind, "control": control, "wrapper": wrapper}
