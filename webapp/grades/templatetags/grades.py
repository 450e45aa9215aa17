from typing import Any

from django import template
from django.utils.html import format_html

from webapp.boards.filters import NO_GRADE
from webapp.boards.models import Board
from webapp.display import grade_label, grade_shade
from webapp.grades import behind
from webapp.grades.models import Outcome
from webapp.units import Unit

register = template.Library()


@register.filter
def chip(grade: str, grades: list[str]) -> str:
    fill, text = grade_shade(grade, grades)
    return format_html(
        '<span class="grade" style="background: {}; color: {}">{}</span>', fill, text, grade_label(grade)
    )


@register.filter
def in_url(grade: str) -> str:
    return grade or NO_GRADE


@register.filter
def limit(cell: str) -> dict[str, Any]:
    text = cell.removesuffix("?").strip()
    return {"text": text, "unconfirmed": text != cell}


@register.filter
def gain(cents: int, money: Unit) -> str:
    return ("+" if cents > 0 else "−" if cents else "") + money.text(abs(cents))


@register.filter
def value_change(outcome: Outcome, money: Unit) -> str:
    return " → ".join(
        "none" if cents is None else money.text(cents) for cents in (outcome.old_cents, outcome.new_cents)
    )


@register.filter
def applied_changes(board: Board) -> list[Outcome]:
    changed = Outcome.objects.filter(board=board).exclude(applied_at=None).changed()
    return list(changed.select_related("what_if", "old_rule_set").defer("what_if__tally").order_by("-applied_at"))


@register.inclusion_tag("grades/behind.html")
def if_behind(board: Board) -> dict[str, Any]:
    return {
        "other_thickness": board.lot and behind.of_another_thickness(Board.objects.filter(pk=board.pk), board.lot),
        "newer": behind.newer_terms(board),
        "url": behind.update_url(board.lot or board.line),
    }
