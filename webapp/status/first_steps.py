"""What a new site needs before the mill can rely on it. Each step is ticked by what the database holds."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.accounts.access import administrators_only
from webapp.accounts.models import User
from webapp.analytics.models import Shift
from webapp.boards.models import HAS_RESULT, Board, Line
from webapp.evaluation.latest import latest_accuracy
from webapp.intake.models import Camera
from webapp.mill.models import Mill
from webapp.notices.models import Recipient
from webapp.registry.models import ModelVersion
from webapp.status.readings import last_backup


@administrators_only
def first_steps(request: HttpRequest) -> HttpResponse:
    mill, model = Mill.load(), ModelVersion.objects.filter(active=True).first()
    context = {
        "board": Board.objects.filter(HAS_RESULT).order_by("pk").first(),
        "has_cameras": Camera.objects.exclude(mm_per_px_x=None).exists(),
        "uncalibrated": Camera.objects.filter(mm_per_px_x=None).first(),
        "has_colleagues": User.objects.count() > 1,
        "has_prices": bool(mill.price_list_id) or Line.objects.exclude(price_list=None).exists(),
        "accuracy": model and latest_accuracy(model),
        "has_shifts": Shift.objects.exists(),
        "can_mail": bool(settings.EMAIL_HOST),
        "has_recipients": bool(settings.EMAIL_HOST) and Recipient.objects.exists(),
        "backup": last_backup(),
    }
    return render(request, "status/first_steps.html", context)
