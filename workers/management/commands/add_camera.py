from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management.base import BaseCommand

from detection.commands.options import add_scale, read_scale
from webapp.intake.cameras import MAIN_LINE, add_camera
from webapp.prepare import prepare_site


class Command(BaseCommand):
    help = "Registers a camera. Its token is the last line printed, and is not shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        add_scale(parser)
        parser.add_argument("--line", default=MAIN_LINE, help="the cameras of one line share board names")

    def handle(self, *args: Any, name: str, line: str, **options: Any) -> None:
        scale = read_scale(Namespace(**options))
        prepare_site()
        camera, token = add_camera(name, scale, line)
        self.stderr.write(f"Added {camera} to {camera.line}. Its token:", style_func=str)
        self.stdout.write(token)
