import random

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from detection.errors import InputError
from webapp.accounts.access import current_user, qa_only
from webapp.boards.models import HAS_RESULT, Board
from webapp.boards.results import SAMPLE_ONE_IN
from webapp.review import corrections
from webapp.review.editor import read_edit

_SHOWN, _COUNTED = 25, 1000
_MAX_REASON = 1000


def _waiting(why: str) -> QuerySet[Board]:
    # The first condition is the partial index's own, which SQLite must see to use it.
    return Board.objects.exclude(to_review="").filter(to_review=why, status=Board.Status.DONE).order_by("-pk")


@qa_only
def review_queue(request: HttpRequest) -> HttpResponse:
    lists = {why: _waiting(why).prefetch_related("lot", "rule_set") for why in Board.ToReview.values}
    context = {why: {"boards": boards[:_SHOWN], "count": boards[:_COUNTED].count()} for why, boards in lists.items()}
    return render(request, "review/queue.html", {**context, "counted": _COUNTED, "one_in": SAMPLE_ONE_IN})


@qa_only
def next_board(request: HttpRequest) -> HttpResponse:
    """One of the newest at random, so that two reviewers seldom meet. About a fifth are from the sample."""
    shares = {Board.ToReview.BORDERLINE: 20, Board.ToReview.SAMPLE: 5}
    if ids := [pk for why, count in shares.items() for pk in _waiting(why).values_list("pk", flat=True)[:count]]:
        return redirect(reverse("board", args=[random.choice(ids)]) + "?review")
    return redirect("review")


@qa_only
@require_POST
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, HAS_RESULT, pk=pk)
    try:
        corrections.correct(pk, *read_edit(request.body, board), current_user(request))
    except InputError as error:
        return JsonResponse({"detail": str(error)}, status=409 if isinstance(error, corrections.ConflictError) else 422)
    messages.success(request, f"{board}: {board.corrections.last()}")
    return HttpResponse(status=204)


@qa_only
@require_POST
def override(request: HttpRequest, pk: int) -> HttpResponse:
    board, seen = get_object_or_404(Board, pk=pk), request.POST.get("version", "")[:9]
    reason = request.POST.get("reason", "").replace("\0", "").strip()[:_MAX_REASON]
    try:
        corrections.override(
            pk, int(seen) if seen.isdecimal() else -1, request.POST.get("grade", ""), reason, current_user(request)
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect(board)
