from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.notices.models import Alert


def alerts(request: HttpRequest) -> HttpResponse:
    past = Paginator(Alert.objects.exclude(closed_at=None), 50).get_page(request.GET.get("page"))
    return render(request, "notices/alerts.html", {"open": Alert.objects.filter(closed_at=None), "page": past})
