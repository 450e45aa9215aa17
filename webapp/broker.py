"""Wakes Celery workers. Jobs live in the database, so a lost message costs seconds and never a board."""

import logging
from functools import cache
from typing import Any

from django.conf import settings

WORK_TASK = "knotline.work"
log = logging.getLogger(__name__)


@cache
def _sender() -> Any:
    from celery import Celery  # not needed, and slow to import, without a broker

    sender = Celery(broker=settings.REDIS_URL, set_as_current=False)
    sender.conf.broker_transport_options = {"max_retries": 0, "socket_timeout": 1, "socket_connect_timeout": 1}
    return sender


def wake_workers() -> None:
    if not settings.REDIS_URL:
        return
    try:
        _sender().send_task(WORK_TASK, retry=False, expires=30, ignore_result=True)
    except Exception as error:  # whatever ails the broker, the scan is safe and the camera must hear so
        log.warning("Could not wake the workers through REDIS_URL: %s", error)


def broker_answers() -> bool:
    try:
        with _sender().connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception:  # as above
        return False
    return True
