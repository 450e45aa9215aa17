"""Past boards keep their results when their lot, line or mill changes. This says so, and leads to a preview."""

from django.contrib import messages
from django.db.models import Min, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from detection.board import EDGES
from webapp.boards.models import Board, Line, Lot
from webapp.boards.terms import terms_in_force
from webapp.grades.scope import graded


def update_url(owner: Line | Lot | None) -> str:
    """Of a what-if that gives the owner's boards, or all, what new ones get."""
    query = {"lot": owner.name} if isinstance(owner, Lot) else {"line": str(owner.pk)} if owner else {}
    return reverse("what-if", query={"in_force": "on", **query})


def newer_terms(board: Board) -> list[str]:
    """What a new board of the same lot and line would get instead."""
    now, own = terms_in_force(board), (board.rule_set_id, board.price_list_id)
    return [
        str(version or "no price list") for version, pk in zip(now, own, strict=True) if pk != (version and version.pk)
    ]


def of_another_thickness(boards: QuerySet[Board], lot: Lot) -> bool:
    """Whether any took its thickness from the lot, which has since got another."""
    return boards.exclude(thickness_mm=lot.thickness_mm).exclude(sides__name__in=EDGES).exists()


def offer_update(request: HttpRequest, owner: Line | Lot | None) -> None:
    """Call it after a change to a lot, or to the rules or prices of a line or, with None, of the mill."""
    noun = type(owner).__name__.lower()
    boards = graded().filter(**{noun: owner.pk or 0} if owner else {}).order_by()
    if _is_behind(boards, owner) if isinstance(owner, Lot) else boards.exists():
        text = format_html(
            'Past boards{} keep their grades and values. <a href="{}">Preview bringing them up to date</a>.',
            f" of {noun} {owner}" if owner else "",
            update_url(owner),
        )
        messages.warning(request, text)


def _is_behind(boards: QuerySet[Board], lot: Lot) -> bool:
    one_of_each = boards.values("line", "rule_set", "price_list").annotate(first=Min("pk")).values("first")
    return any(map(newer_terms, Board.objects.filter(pk__in=one_of_each))) or of_another_thickness(boards, lot)
