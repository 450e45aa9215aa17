"""A worker tells the status page that it is alive, on what device, and how long its recent boards took."""

import os
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.db import DatabaseError, close_old_connections
from django.db.models.signals import post_save
from django.utils import timezone

from detection.inference.backends import choose_device
from webapp.boards.models import Board
from webapp.status.models import HEARTBEAT_SECONDS, RECENT, Worker


class Graded(NamedTuple):
    board_id: int
    at: datetime
    seconds: float


_graded: deque[Graded] = deque(maxlen=1000)


@cache
def start_heartbeat() -> None:
    threading.Thread(target=_beat, args=(choose_device(),), daemon=True).start()
    post_save.connect(_time_grade, Board)  # timing in memory costs the board no write


def _time_grade(instance: Board, **_: Any) -> None:
    """Not an upload's, which waits its turn, nor that of an old board that is inspected again."""
    now = timezone.now()
    took = now - instance.last_scan_at
    is_from_the_line = not instance.upload_id and (instance.result_version == 1 or took < RECENT)
    if instance.status == Board.Status.DONE and is_from_the_line:
        _graded.append(Graded(instance.pk, now, round(took.total_seconds(), 3)))


def _beat(device: str) -> None:
    while True:
        now = timezone.now()
        latencies = list({each.board_id: each.seconds for each in _graded.copy() if now - each.at < RECENT}.values())
        news = {"device": device, "time_zone": settings.TIME_ZONE, "seen_at": now, "latencies": latencies}
        with suppress(DatabaseError):
            close_old_connections()
            Worker.objects.update_or_create(host=socket.gethostname(), process=os.getpid(), defaults=news)
        time.sleep(HEARTBEAT_SECONDS)
