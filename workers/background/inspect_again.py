"""Queues a lot's boards for another model version, behind the live ones. What QA has reviewed stays as it is."""

from typing import Any

from django.db import transaction

from webapp.boards.models import Board, Side
from webapp.intake.jobs import enqueue
from webapp.registry.models import ModelVersion
from webapp.tasks.models import Task
from workers.background import Progress

_AT_ONCE = 200


def run(task: Task, progress: Progress) -> dict[str, Any]:
    version, lot = (
        ModelVersion.objects.get(pk=task.arguments["version"]),
        Board.objects.filter(lot=task.arguments["lot"]),
    )
    expired = Side.objects.filter(board__lot=task.arguments["lot"], expired=True).values("board")
    wanted = (
        lot.filter(status=Board.Status.DONE, reviewed_at=None).exclude(model_version=version).exclude(pk__in=expired)
    )
    ids, queued = list(wanted.order_by("pk").values_list("pk", flat=True)), 0
    for start in range(0, len(ids), _AT_ONCE):
        with transaction.atomic():
            boards = list(
                wanted.select_for_update(no_key=True).filter(pk__in=ids[start : start + _AT_ONCE]).order_by("pk")
            )
            enqueue(boards, again_with=version)
            queued += Board.objects.filter(pk__in=[board.pk for board in boards]).update(status=Board.Status.QUEUED)
        progress(start / len(ids))
    return {"queued": queued, "left": lot.count() - queued}
