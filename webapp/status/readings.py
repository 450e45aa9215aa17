"""What the status page, the metrics and the alerts know. No reading depends on how many boards are done."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from webapp.backup.models import Backup
from webapp.boards.models import Board
from webapp.intake.models import Job
from webapp.notices.models import Delivery
from webapp.status.models import Worker
from webapp.tasks.models import Task


class Queue(NamedTuple):
    live: int
    bulk: int  # uploads, and boards to inspect again
    longest_wait: timedelta  # of a board from a line


class Latency(NamedTuple):
    boards: int
    median_seconds: float
    p95_seconds: float


def queue() -> Queue:
    live = Job.objects.filter(bulk__in=[False])  # SQLite uses no index for a plain `NOT bulk`
    first = live.order_by("bulk", "board_id").values_list("board__last_scan_at", flat=True).first()
    waiting = live.count()
    return Queue(waiting, Job.objects.count() - waiting, timezone.now() - first if first else timedelta())


def live_workers() -> list[Worker]:
    return [worker for worker in Worker.objects.all() if worker.is_alive]


def latency(workers: list[Worker]) -> Latency | None:
    seconds = [each for worker in workers for each in worker.latencies]
    return Latency(len(seconds), *np.percentile(seconds, (50, 95)).tolist()) if seconds else None


def failed_boards() -> int:
    # The exclusion repeats the index's own condition, without which SQLite would not use it.
    return Board.objects.exclude(status=Board.Status.DONE).filter(status=Board.Status.FAILED).count()


def unsent_messages() -> int:
    return Delivery.objects.filter(due_at__isnull=False).count()


def open_tasks() -> QuerySet[Task]:
    return Task.objects.filter(free_at__isnull=False).defer("result", "arguments")


def last_backup() -> Backup | None:
    return Backup.objects.filter(finished=True).order_by("started_at").last()
