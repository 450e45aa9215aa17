"""Empties the outbox, with a thread for each webhook and one for email, so that a dead one holds up no other."""

import logging
import threading
from datetime import timedelta

from django.db import DatabaseError, connection
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from webapp import rows
from webapp.notices.models import Delivery, Webhook
from webapp.notices.transport import attempt

RETRY_SECONDS = (2, 10, 60, 300, 1800, 3600)  # and then hourly
GIVE_UP_AFTER = timedelta(days=1)
KEEP_FOR = timedelta(days=3)
_LEASE = timedelta(seconds=45)
_FRESH = timedelta(seconds=15)
_ANY_WAITING = f"SELECT 1 FROM {Delivery._meta.db_table} WHERE due_at IS NOT NULL LIMIT 1"  # asked four times a second

log = logging.getLogger(__name__)
_senders: dict[int | None, threading.Thread] = {}  # by webhook


def start_sending() -> None:
    if not rows.run(_ANY_WAITING, ()):
        return
    due = Delivery.objects.filter(due_at__lte=timezone.now())
    waiting = Webhook.objects.filter(Exists(due.filter(webhook=OuterRef("pk")))).values_list("pk", flat=True)
    for webhook_id in (*waiting, *([None] if due.filter(webhook=None).exists() else [])):
        if not (webhook_id in _senders and _senders[webhook_id].is_alive()):
            _senders[webhook_id] = threading.Thread(target=_send_all, args=(webhook_id,), daemon=True)
            _senders[webhook_id].start()


def _send_all(webhook_id: int | None) -> None:
    try:
        while send_next(webhook_id):
            pass
    except DatabaseError as error:
        log.warning("The database is unavailable: %s", error)
    finally:
        connection.close()


def send_next(webhook_id: int | None) -> bool:
    """False if nothing was due. After an outage, a sorter hears of the boards in front of it before the backlog."""
    now = timezone.now()
    due = Delivery.objects.filter(webhook=webhook_id, due_at__lte=now).select_related("webhook").order_by("due_at")
    delivery = due.filter(due_at__gte=now - _FRESH).first() or due.first()
    if delivery is None:
        return False
    row = Delivery.objects.filter(pk=delivery.pk)
    if row.filter(due_at=delivery.due_at).update(due_at=now + _LEASE, attempts=F("attempts") + 1):
        if problem := attempt(delivery):
            pause = timedelta(seconds=RETRY_SECONDS[min(delivery.attempts, len(RETRY_SECONDS) - 1)])
            row.update(due_at=timezone.now() + pause, problem=problem)
        else:
            row.update(due_at=None, sent_at=timezone.now(), problem="")
    return True


def tidy_deliveries() -> None:
    now = timezone.now()
    Delivery.objects.filter(due_at__isnull=False, created_at__lt=now - GIVE_UP_AFTER).update(due_at=None)
    Delivery.objects.filter(created_at__lt=now - KEEP_FOR).delete()
