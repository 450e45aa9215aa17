from webapp.grades.models import WhatIf
from webapp.grades.what_if.apply import apply
from webapp.tasks.models import Task
from workers.background import Progress


def run(task: Task, progress: Progress) -> None:
    apply(WhatIf.objects.get(pk=task.arguments["what_if"]), progress)
