"""Emails each shift's figures once, soon after it has ended."""

from datetime import timedelta
from itertools import dropwhile, islice

from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from webapp.analytics.figures import costs, defects, grades, summary
from webapp.analytics.figures.view import View
from webapp.analytics.models import ShiftReport
from webapp.analytics.pages.panels import Panel
from webapp.analytics.shifts import Calendar, Stint
from webapp.analytics.totals import recount
from webapp.analytics.totals.reading import Scope
from webapp.display import mill_units
from webapp.notices.outbox import recipients, send_email

_SETTLED = timedelta(minutes=5)  # for the shift's last boards to be inspected
_WAIT_FOR_QUEUE = timedelta(hours=1)
_TOO_OLD = timedelta(hours=24)


def send_shift_reports() -> None:
    """Those that came due while the site was down go too, unless they are a day old."""
    now = timezone.now()
    ended = list(islice(dropwhile(lambda stint: stint.end > now - _SETTLED, Calendar().begun_by(now)), 30))
    sent_until = ShiftReport.objects.order_by("-ended_at").values_list("ended_at", flat=True).first()
    for at in reversed(range(len(ended) if sent_until else min(1, len(ended)))):
        stint = ended[at]
        if stint.end < now - _TOO_OLD or (sent_until and stint.end <= sent_until):
            continue
        view = View(Scope(), {}, mill_units())
        waiting = summary.unfinished(view.during(stint.start, stint.end))["waiting"]
        if recount.running() or (waiting and now < stint.end + _WAIT_FOR_QUEUE):
            return
        with transaction.atomic():
            if ShiftReport.objects.get_or_create(ended_at=stint.end)[1]:
                _send(view, ended[at : at + 2])


def _send(everything: View, stints: list[Stint]) -> None:
    view = everything.during(stints[0].start, stints[0].end)
    boards = summary.sums(view)["boards"]
    if not boards:
        return
    tables = [summary.side_by_side(everything, stints), grades.mix(view), costs.losses(view), defects.classes(view)]
    context = {
        "stint": stints[0],
        "panels": [Panel("", table) for table in tables if table.rows],
        "unfinished": summary.unfinished(view),
        "url": settings.SITE_URL and settings.SITE_URL + reverse("now"),
    }
    text, html = (render_to_string(f"analytics/shift_report.{kind}", context) for kind in ("txt", "html"))
    send_email(f"Knotline: {boards:,} boards, {stints[0]}", text, html, recipients("shift_reports"))
