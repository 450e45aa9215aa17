"""One attempt at one delivery. Webhooks are signed as the Standard Webhooks specification says."""

import base64
import hmac
import socket
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection

from django.core.mail import EmailMultiAlternatives
from urllib3.util import parse_url

from webapp.notices.models import SECRET_PREFIX, Delivery, Webhook

TIME_LIMIT_SECONDS = 10.0


def attempt(delivery: Delivery) -> str:
    """What went wrong, or nothing."""
    try:
        if delivery.webhook:
            status = _post(delivery.webhook, f"msg_{delivery.message_id.hex}", delivery.body.encode())
            return "" if 200 <= status < 300 else f"It answered with status {status}."
        _mail(delivery)
    except (OSError, HTTPException, ValueError) as error:
        return f"{type(error).__name__}: {ascii(str(error))[1:-1][:300]}"  # it may quote whatever the other end sent
    return ""


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    return "v1," + base64.b64encode(hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")).decode()


def _post(webhook: Webhook, message_id: str, body: bytes) -> int:
    """Follows no redirect and reads no further than the answer's headers."""
    address, now = parse_url(webhook.url), int(time.time())
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Knotline",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": signature(webhook.secret, message_id, now, body),
    }
    connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
    with closing(connect(address.netloc or "", timeout=TIME_LIMIT_SECONDS)) as connection:
        connection.connect()
        # A socket's timeout starts again with each byte, so it would never end an answer that trickles.
        deadline = threading.Timer(TIME_LIMIT_SECONDS, _hang_up, [connection.sock])
        deadline.start()
        try:
            connection.request("POST", address.request_uri, body, headers)
            return connection.getresponse().status
        finally:
            deadline.cancel()


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _mail(delivery: Delivery) -> None:
    message = EmailMultiAlternatives(
        delivery.subject, delivery.body, to=[delivery.email], headers={"Auto-Submitted": "auto-generated"}
    )
    if delivery.html:
        message.attach_alternative(delivery.html, "text/html")
    message.send()
