"""Takes a backup while the site runs."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from django.core.management import call_command
from django.db import DatabaseError, connection
from django.utils import timezone
from filelock import FileLock, Timeout

from detection.errors import InputError
from webapp.backup.files import LIST_NAME, Copies
from webapp.backup.manifest import Manifest, Table, digest_of, read_manifest, table_path
from webapp.backup.models import Backup
from webapp.backup.schema import applied_migrations, tables_after
from webapp.backup.tables import file_names, stored_fields, write_table

_LEASE = timedelta(minutes=5)
_LOCK = "knotline-backup.lock"


class Taken(NamedTuple):
    manifest: Manifest
    new_files: int
    lost_files: list[str]


def take_backup(folder: Path) -> Taken:
    """Replaces the backup that the folder has, and copies only the files that it lacks."""
    if not applied_migrations():
        raise InputError("There is no site here to back up. Set KNOTLINE_DATA_DIR and DATABASE_URL as for `serve`.")
    if Backup._meta.db_table not in connection.introspection.table_names():  # an older site, before its upgrade
        call_command("migrate", "backup", verbosity=0)
    with _claimed(folder), _holding_deletions(folder) as backup, closing(Copies(folder)) as copies:
        manifest = _write_tables(folder, backup)
        for table, model in tables_after(manifest.migrations).items():
            copies.want(file_names(model, table_path(folder, backup.id, table)), backup.id)
        new, lost = copies.fetch_wanted(backup.id)
        manifest.write(folder)
        Backup.objects.filter(pk=backup.pk).update(finished=True)
        copies.drop_unwanted(backup.id)
        for tables in (folder / "tables").iterdir():
            if tables.name != backup.id.hex and tables.is_dir():
                shutil.rmtree(tables)
    return Taken(manifest, new, lost)


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    previous, names = read_manifest(folder), {path.name for path in folder.iterdir()}
    if previous and not Backup.objects.filter(pk=previous.id).exists():
        # Or else the night after a disaster would replace the only backup with one of an empty site.
        raise InputError(f"{folder} holds a backup that this site did not make. Choose another folder.")
    if not (previous or LIST_NAME in names) and names - {_LOCK, "lost+found"}:
        raise InputError(f"{folder} has other files in it. Choose a new or empty folder.")
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    try:
        with FileLock(folder / _LOCK, blocking=False):
            yield
    except Timeout:
        raise InputError(f"Another backup to {folder} is running.") from None


@contextmanager
def _holding_deletions(folder: Path) -> Iterator[Backup]:
    backup = Backup.objects.create(folder=str(folder.absolute()), lease_until=timezone.now() + _LEASE)
    row, done = Backup.objects.filter(pk=backup.pk), threading.Event()

    def renew() -> None:
        while not done.wait(_LEASE.total_seconds() / 10):
            with suppress(DatabaseError):
                row.update(lease_until=timezone.now() + _LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield backup
    finally:
        done.set()
        row.update(lease_until=timezone.now())


def _write_tables(folder: Path, backup: Backup) -> Manifest:
    with _snapshot():
        migrations, tables = applied_migrations(), {}
        for table, model in tables_after(migrations).items():
            path = table_path(folder, backup.id, table)
            path.parent.mkdir(parents=True, exist_ok=True)
            rows, columns = write_table(model, path), [field.attname for field in stored_fields(model)]
            tables[table] = Table(columns=columns, rows=rows, sha256=digest_of(path))
    return Manifest(id=backup.id, taken_at=backup.started_at, migrations=migrations, tables=tables)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `atomic`, which on SQLite takes the write lock and would stop the line."""
    isolation = "ISOLATION LEVEL REPEATABLE READ READ ONLY" if connection.vendor == "postgresql" else "DEFERRED"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
