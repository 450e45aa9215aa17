from typing import Any

from django.core.cache import caches
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from detection.board import SIDES
from detection.geometry import ROUND_BELOW
from detection.imaging.layout import Layout
from detection.imaging.picture import side_picture
from webapp.accounts.access import qa_only
from webapp.boards.filters import BoardFilter
from webapp.boards.models import Board, Side
from webapp.boards.results import size_faults
from webapp.intake import jobs

_PAGE_SIZE, _COUNTED_AHEAD = 50, 5000


def board_list(request: HttpRequest) -> HttpResponse:
    chosen = BoardFilter(request.GET, Board.objects.order_by("-scanned_at", "-id"))
    boards = chosen.qs.prefetch_related("lot", "line", "rule_set") if chosen.is_valid() else Board.objects.none()
    if "count" in request.GET:
        return HttpResponse(f"{boards.count():,}")
    paginator = Paginator(boards, _PAGE_SIZE)
    # Counting a million matches takes seconds, so the page counts a little way ahead and asks for the rest later.
    number = request.GET.get("page", "")
    ahead = _COUNTED_AHEAD + _PAGE_SIZE * (int(number) if number.isdecimal() and len(number) < 9 else 0)
    paginator.count = boards.order_by()[:ahead].count()
    narrowed = [(field.label, chosen.form.cleaned_data.get(field.name)) for field in chosen.form.hidden_fields()]
    context = {
        "form": chosen.form,
        "narrowed": [(label, value) for label, value in narrowed if value],
        "page": paginator.get_page(number),
        "has_more": paginator.count == ahead,
    }
    return render(request, "boards/list.html", context)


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
            "points": side.svg_points(defect),
        }
        for defect in side.defects.all()
    ]
    return view


@cache_control(private=True, max_age=86_400)  # the page puts the result's version in the URL
def picture(request: HttpRequest, pk: int, side: str) -> HttpResponse:
    """Made when someone first looks, since most boards are never opened."""
    found = get_object_or_404(Side.objects.select_related("board"), board=pk, name=side)
    scale = found.scale
    if found.layout is None or scale is None:
        raise Http404
    key = f"{found.pk}-{found.last_scan_at.timestamp()}-{found.inspected_revision}-{found.board.model_version_id}"
    layout = Layout.model_validate(found.layout)
    jpeg = caches["pictures"].get_or_set(key, lambda: side_picture(found.sources(), scale, layout))
    return HttpResponse(jpeg, content_type="image/jpeg")


@qa_only
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    if board.status == Board.Status.FAILED:
        jobs.retry(pk)
    return redirect(board)
