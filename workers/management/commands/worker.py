import os
import socket
import threading
import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand
from django.db import DatabaseError, connection

from webapp.broker import wake_workers
from webapp.status.startup import check_files_are_the_sites, check_storage
from workers.celery import TICK_SECONDS, app, require_broker


class Command(BaseCommand):
    help = "Runs a Celery worker, which inspects one board at a time on all this machine's cores or its GPU."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-scheduler", action="store_true", help="for sites that run `scheduler` separately")

    def handle(self, *args: Any, no_scheduler: bool, **options: Any) -> None:
        require_broker()
        check_storage()
        try:
            check_files_are_the_sites()
        except DatabaseError as error:  # the database may be starting too, or waiting for `serve` to migrate it
            self.stderr.write(f"Waiting for the database that DATABASE_URL names: {' '.join(str(error).split())}")
        connection.close()
        quiet = ["--loglevel=WARNING", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        name = f"--hostname=worker-{os.getpid()}@{socket.gethostname()}"
        if not no_scheduler:
            threading.Thread(target=_tick, daemon=True).start()
        app.worker_main(["worker", name, *quiet])


def _tick() -> None:
    """Not Celery's `--beat`, whose process nothing would replace if it died."""
    while True:
        wake_workers()
        time.sleep(TICK_SECONDS)
