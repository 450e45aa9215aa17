"""The list of boards."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.boards.filters import BoardFilter
from webapp.boards.models import Board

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
