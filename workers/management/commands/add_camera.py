from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from detection.commands.options import add_scale, read_scale
from webapp.intake.cameras import MAIN_LINE, add_camera
from webapp.prepare import prepare_site

MAX_KEEP_DAYS = 10_000


class Command(BaseCommand):
    help = "Registers a camera. Its token is the last line printed, and is not shown again."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        add_scale(parser)
        parser.add_argument("--line", default=MAIN_LINE, help="the cameras of one line share board names")
        parser.add_argument("--keep-days", type=int, help="delete its scans after so long, but for a preview")

    def handle(self, *args: Any, name: str, line: str, keep_days: int | None, **options: Any) -> None:
        scale = read_scale(Namespace(**options))
        if keep_days is not None and not 1 <= keep_days <= MAX_KEEP_DAYS:
            raise CommandError(f"--keep-days must be from 1 to {MAX_KEEP_DAYS:,}. Without it, scans are kept for ever.")
        prepare_site()
        camera, token = add_camera(name, scale, line, keep_days)
        self.stderr.write(
            f"Added {camera} to {camera.line}. Its scans are kept {camera.kept_for}. Its token:", style_func=str
        )
        self.stdout.write(token)
