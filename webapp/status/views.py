from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from webapp.accounts.access import administrators_only
from webapp.analytics.api import ReadOnlyToken
from webapp.broker import broker_answers
from webapp.intake.activity import camera_activity
from webapp.intake.forecast import disk_forecast
from webapp.intake.overload import overload
from webapp.status import readings
from webapp.status.metrics import SiteCollector
from webapp.status.models import Worker
from webapp.tasks.models import Task


@administrators_only
def status(request: HttpRequest) -> HttpResponse:
    workers = list(Worker.objects.all())
    alive = [worker for worker in workers if worker.is_alive]
    context = {
        "workers": workers,
        "alive": alive,
        "queue": readings.queue(),
        "latency": readings.latency(alive),
        "failed": readings.failed_boards(),
        "cameras": camera_activity(),
        "forecast": disk_forecast(),
        "tasks": [*readings.open_tasks()[:20], *Task.objects.filter(free_at=None).defer("result", "arguments")[:5]],
        "refusing": overload(),
        "broker_is_down": settings.REDIS_URL and not broker_answers(),
        "has_broker": bool(settings.REDIS_URL),
        "unsent": readings.unsent_messages(),
        "backup": readings.last_backup(),
    }
    return render(request, "status/status.html", context)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if request.user.is_staff or ReadOnlyToken()(request):
        return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
    if request.user.is_authenticated:
        return HttpResponse(status=403)
    return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
