"""Turns a large upload's files into boards, a few at a time, so that cameras are served meanwhile."""

from django.db import transaction

from detection.grouping import Mode
from webapp.boards.models import Line, Side
from webapp.intake import uploads
from webapp.intake.models import Upload
from webapp.intake.receive import receive_boards
from webapp.tasks import queue
from webapp.tasks.models import Task
from webapp.tasks.pacing import resting_afterwards
from workers.background import Progress


def run(task: Task, progress: Progress) -> None:
    row = Upload.objects.filter(pk=task.arguments["upload"])
    if (upload := row.first()) is None:
        return
    mode: Mode = task.arguments["mode"]
    scaled, line = Side(**task.arguments["scale"]), Line.objects.filter(pk=task.arguments["line"] or 0).first()
    boards = uploads.grouping(upload, mode)
    step = max(1, uploads.FILES_AT_ONCE * len(boards) // max(1, upload.files.count()))
    done = 0
    while done < len(boards):
        with resting_afterwards(), transaction.atomic():
            # Deleting the upload cancels this task, under the same lock.
            if not (row.select_for_update().first() and queue.renew(task)):
                return
            done = upload.boards.count()  # an earlier attempt may have made some
            receive_boards(upload, boards[done : done + step], scaled.scale or scaled.axis, line)
        done = min(done + step, len(boards))
        progress(done / len(boards))
