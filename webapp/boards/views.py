from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detection.board import SIDES
from detection.geometry import ROUND_BELOW
from webapp.accounts.access import qa_only
from webapp.boards.models import Board, Side
from webapp.boards.sizes import size_faults
from webapp.intake import jobs


def board_page(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board.objects.select_related("lot", "line", "rule_set", "model_version"), pk=pk)
    if shown := request.headers.get("HX-Request") and request.GET.get("shown"):  # an open page asks for news
        return HttpResponse(status=204, headers={} if shown == board.status else {"HX-Refresh": "true"})
    reasons = board.verdict.get("reasons", [])
    sides = sorted(board.sides.prefetch_related("defects"), key=lambda side: SIDES.index(side.name))
    context = {
        "board": board,
        "reasons": reasons,
        "size_faults": size_faults(board) if board.off_size else [],
        "sides": [_side_view(side, reasons) for side in sides],
        "busy": board.status in (Board.Status.RECEIVING, Board.Status.QUEUED),
    }
    return render(request, "boards/board.html", context)


def _side_view(side: Side, reasons: list[dict[str, Any]]) -> dict[str, Any]:
    view: dict[str, Any] = {"side": side, "frames": side.scans.count()}
    if side.layout is None or side.scale is None:
        return view
    limiting = {number for reason in reasons if reason["side"] == side.name for number in reason["defects"]}
    view["defects"] = [
        {
            "defect": defect,
            "limiting": defect.number in limiting,
            "along_mm": sum(x for x, _ in defect.corners_mm) / 4,
            "across_mm": sum(y for _, y in defect.corners_mm) / 4,
            "angle_deg": round(defect.angle_deg) % 180,
            "is_round": defect.length_mm < ROUND_BELOW * defect.width_mm,
            "points": side.svg_points(defect.corners_mm),
        }
        for defect in side.defects.all()
    ]
    return view


@qa_only
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    if board.status == Board.Status.FAILED:
        jobs.retry(pk)
    return redirect(board)
