"""Queues messages in the caller's transaction, so that one goes out only if what it tells of was stored."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.utils import timezone

from webapp.notices.models import Delivery, Recipient, Webhook

Payload = Mapping[str, Any]


def announce(
    event: Literal["board", "alert"], payload_factory: Callable[[], Payload], line_id: int | None = None
) -> None:
    """Calls the factory only if some webhook wants the event."""
    wants = Q(alerts=True) if event == "alert" else Q(boards=True) & (Q(line=None) | Q(line=line_id))
    if webhooks := list(Webhook.objects.filter(wants)):
        post(event, payload_factory(), webhooks)


def post(event: str, payload: Payload, webhooks: Iterable[Webhook]) -> None:
    body = json.dumps({"type": event, "timestamp": timezone.now(), "data": payload}, cls=DjangoJSONEncoder)
    Delivery.objects.bulk_create(Delivery(webhook=webhook, subject=event, body=body) for webhook in webhooks)


def send_email(subject: str, text: str, html: str, to: Iterable[str]) -> None:
    """One message to each address, so that a refused one holds up no other. Does nothing without a mail server."""
    if settings.EMAIL_HOST:
        one_line = " ".join(subject.split())
        Delivery.objects.bulk_create(Delivery(email=email, subject=one_line, body=text, html=html) for email in to)


def recipients(of: Literal["alerts", "shift_reports"]) -> list[str]:
    return list(Recipient.objects.filter(**{of: True}).values_list("email", flat=True))
