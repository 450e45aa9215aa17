"""Queues the boards that a camera sent before it had a scale."""

from typing import Any

from webapp.intake import jobs
from webapp.intake.models import Camera
from webapp.tasks.models import Task
from workers.background import Progress


def run(task: Task, progress: Progress) -> dict[str, Any]:
    camera = Camera.objects.filter(pk=task.arguments["camera"]).first()
    boards = sorted(set(camera.unscaled_sides().values_list("board", flat=True))) if camera else []
    for done, pk in enumerate(boards):
        jobs.retry(pk, bulk=True)
        progress(done / len(boards))
    return {"boards": len(boards)}
