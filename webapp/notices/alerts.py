"""Whoever watches something calls `set_alert` each time it looks. People hear of each episode once."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from webapp.notices.models import Alert
from webapp.notices.outbox import announce, recipients, send_email

SAME_EPISODE = timedelta(minutes=15)


def set_alert(kind: str, key: str, text: str | None, url: str = "") -> None:
    """`text` says what is wrong, and None that nothing is. `url` is the path of the page that shows it.

    Trouble that returns soon after it ended opens its old alert again, and nothing more is sent.
    """
    alerts = Alert.objects.filter(kind=kind, key=key)
    latest = alerts.first()
    if text is None:
        if latest and not latest.closed_at:
            alerts.filter(closed_at=None).update(closed_at=timezone.now())
    elif latest is None or (latest.closed_at and timezone.now() - latest.closed_at > SAME_EPISODE):
        _open(kind, key, text, url)
    elif (latest.text, latest.url, latest.closed_at) != (text, url, None):
        alerts.filter(pk=latest.pk).update(text=text, url=url, closed_at=None)


@transaction.atomic
def _open(kind: str, key: str, text: str, url: str) -> None:
    alert, is_new = Alert.objects.get_or_create(kind=kind, key=key, closed_at=None, defaults={"text": text, "url": url})
    if not is_new:  # another process was first
        return
    link = settings.SITE_URL + (url or "/alerts/")
    announce("alert", lambda: {"id": alert.pk, "kind": kind, "key": key, "text": text, "url": link})
    body = f"{text}\n\nSince {timezone.localtime(alert.opened_at):%Y-%m-%d %H:%M %Z}.\n"
    if settings.SITE_URL:
        body += f"{link}\n"
    send_email(f"Knotline: {Truncator(text).chars(120)}", body, "", recipients("alerts"))
