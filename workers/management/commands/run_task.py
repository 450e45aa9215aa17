import os
import signal
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from webapp.tasks.models import Task
from workers.tasks import run_task_alone


class Command(BaseCommand):
    help = "Runs a task that a worker has claimed. Workers start this themselves."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pk", type=int)
        parser.add_argument("holder")
        parser.add_argument("worker_pid", type=int)

    def handle(self, *args: Any, pk: int, holder: str, worker_pid: int, **options: Any) -> None:
        if hasattr(os, "nice"):
            os.nice(15)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # the worker may have passed on "ignore"
        if task := Task.objects.filter(pk=pk, holder=holder).first():
            run_task_alone(task, worker_pid)
