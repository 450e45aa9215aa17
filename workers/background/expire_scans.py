"""Applies the cameras' retention choices."""

from typing import Any

from webapp.intake.retention import all_due_sides, expire
from webapp.tasks.models import Task
from workers.background import Progress


def run(task: Task, progress: Progress) -> dict[str, Any]:
    """Makes way for any task that a person is waiting for, and is started again for the rest."""
    waiting = Task.objects.filter(free_at__isnull=False, state=Task.State.WAITING, lane=task.lane)
    done = {"sides": 0, "bytes": 0}
    for side in all_due_sides():
        if expire(side):
            done = {"sides": done["sides"] + 1, "bytes": done["bytes"] + side.scan_bytes}
            progress(0, done)
        if waiting.exists():
            break
    return done
