from collections import Counter

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detection.board import SIDES
from webapp.accounts.access import current_user, qa_only
from webapp.boards.models import Board
from webapp.boards.side_view import side_view
from webapp.boards.sizes import size_faults
from webapp.intake import jobs
from webapp.mill.models import Mill
from webapp.review.corrections import originals
from webapp.review.editor import editor_data
from webapp.units import units_of


def board_page(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board.objects.select_related("lot", "line", "rule_set", "model_version"), pk=pk)
    if shown := request.headers.get("HX-Request") and request.GET.get("shown"):  # an open page asks for news
        return HttpResponse(status=204, headers={} if shown == board.status else {"HX-Refresh": "true"})
    may_correct = current_user(request).may_upload and board.rule_set and board.status != Board.Status.RECEIVING
    original, units = originals(board), units_of(Mill.load())
    sides = sorted(board.sides.prefetch_related("defects"), key=lambda side: SIDES.index(side.name))
    context = {
        "board": board,
        "units": units,
        "fine": units.size._replace(decimals=max(1, units.size.decimals)),  # as finely as limits are judged
        "reasons": board.verdict.get("reasons", []),
        "size_faults": size_faults(board) if board.off_size else [],
        "sides": [side_view(board, side, original.get(side.name, [])) for side in sides],
        "busy": board.status in (Board.Status.RECEIVING, Board.Status.QUEUED),
        "gain_cents": 100 * (board.appraisal.get("trim") or {}).get("gain", 0),
        "lost_cents": {name: 100 * lost for name, lost in Counter(board.appraisal.get("lost_by_class")).most_common()},
        "corrections": board.corrections.defer("replaced"),
        "may_correct": may_correct,
        "editor": editor_data(board) if may_correct and "review" in request.GET else None,
    }
    return render(request, "boards/board.html", context)


@qa_only
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    if board.status == Board.Status.FAILED:
        jobs.retry(pk)
    return redirect(board)
