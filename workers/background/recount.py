"""Counts again the boards whose day, shift, supplier or species in the totals is out of date."""

from webapp.analytics.totals.recount import recount
from webapp.tasks.models import Task
from workers.background import Progress


def run(task: Task, progress: Progress) -> None:
    recount(progress)
