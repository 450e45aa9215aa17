import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from workers.celery import app, require_broker


class Command(BaseCommand):
    help = "Runs a Celery worker, which inspects one board at a time on all this machine's cores or its GPU."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-scheduler", action="store_true", help="for sites that run `scheduler` separately")

    def handle(self, *args: Any, no_scheduler: bool, **options: Any) -> None:
        require_broker()
        quiet = ["--loglevel=WARNING", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        name = f"--hostname=worker-{os.getpid()}@{socket.gethostname()}"
        app.worker_main(["worker", name, *quiet, *([] if no_scheduler else ["--beat"])])
