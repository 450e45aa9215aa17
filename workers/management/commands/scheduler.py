from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from workers.celery import app, require_broker


class Command(BaseCommand):
    help = "Wakes the workers every few seconds, so that quiet sides close and jobs with lost messages are taken."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pidfile", help="where to write the process id, for a health check")

    def handle(self, *args: Any, pidfile: str | None, **options: Any) -> None:
        require_broker()
        app.Beat(loglevel="WARNING", pidfile=pidfile).run()
