"""Starts tasks and leases them to workers. One whose worker dies starts again, so each must be safe to repeat."""

import uuid
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from webapp.accounts.models import User
from webapp.broker import wake_workers
from webapp.tasks.models import Task

LEASE = timedelta(seconds=45)
MAX_ATTEMPTS = 3


def start(kind: str, title: str, user: User | None = None, *, slow: bool = False, **arguments: Any) -> Task:
    lane = Task.Lane.SLOW if slow else Task.Lane.QUICK
    transaction.on_commit(wake_workers)
    return Task.objects.create(kind=kind, title=title, user=user, lane=lane, arguments=arguments)


def cancel(task: Task) -> None:
    Task.objects.filter(pk=task.pk, free_at__isnull=False).update(state=Task.State.CANCELLED, free_at=None)


def claim(lanes: list[str]) -> Task | None:
    now = timezone.now()
    free = Task.objects.filter(free_at__lte=now, lane__in=lanes)
    for task in free.defer("result").order_by("pk")[:10]:
        holder = uuid.uuid4().hex
        taken = {"state": Task.State.RUNNING, "holder": holder, "free_at": now + LEASE, "attempts": F("attempts") + 1}
        if task.attempts >= MAX_ATTEMPTS:
            end(task, Task.State.FAILED, problem=f"The worker stopped {MAX_ATTEMPTS} times while running it.")
        elif free.filter(pk=task.pk, holder=task.holder).update(**taken):
            task.holder = holder
            return task
    return None


def _held(task: Task) -> QuerySet[Task]:
    return Task.objects.filter(pk=task.pk, holder=task.holder, free_at__isnull=False)


def renew(task: Task, **news: Any) -> bool:
    """False once it has been cancelled, or has passed to another worker."""
    return bool(_held(task).update(free_at=timezone.now() + LEASE, **news))


def release(task: Task) -> None:
    _held(task).update(free_at=timezone.now())


def end(task: Task, state: Task.State, **news: Any) -> None:
    _held(task).update(state=state, free_at=None, **news)
