from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from webapp.backup.restoring import restore_backup


class Command(BaseCommand):
    help = "Loads a backup into an empty site that is not running, on SQLite or Postgres."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        manifest, lost = restore_backup(folder.expanduser())
        self.stdout.write(f"Restored {manifest}.")
        if lost:
            self.stderr.write(f"Files that were lost before the backup: {len(lost):,}, such as {lost[0]}")
