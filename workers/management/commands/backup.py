from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from detection.errors import InputError
from webapp.backup.taking import take_backup


class Command(BaseCommand):
    help = "Copies the database and every stored file to a folder, while the site runs. Again, it copies what is new."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        manifest, new_files, lost = take_backup(folder.expanduser())
        self.stdout.write(f"Backed up {manifest}. New files: {new_files:,}.")
        if lost:
            raise InputError(f"Files that the site has lost, and the backup lacks: {len(lost):,}, such as {lost[0]}")
