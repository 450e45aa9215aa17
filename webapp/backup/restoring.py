"""Loads a backup into an empty site as the release that took it had it, and then migrates it like any older site."""

import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from django.core.management.color import no_style
from django.db import DataError, connection, transaction
from django.db.models import Model

from detection.errors import InputError
from webapp.accounts.models import User
from webapp.backup.files import Copies
from webapp.backup.manifest import NAME, Manifest, digest_of, read_manifest, table_path
from webapp.backup.schema import applied_migrations, start_again_at, tables_after
from webapp.backup.tables import file_names, load_table, stored_fields
from webapp.boards.models import Board
from webapp.intake.models import Uptime
from webapp.intake.quiet import HEARTBEAT_SECONDS
from webapp.prepare import prepare_site

Tables = Mapping[str, type[Model]]


def restore_backup(folder: Path) -> tuple[Manifest, list[str]]:
    """With the names of any files that were lost before the backup. The rows come last, so a failure can be retried."""
    manifest = read_manifest(folder)
    if manifest is None:
        raise InputError(f"{folder} has no {NAME}, so no backup to it has finished.")
    tables = tables_after(manifest.migrations)
    _require_empty_site()
    _check_tables(folder, manifest, tables)
    lost: set[str] = set()
    with closing(Copies(folder)) as copies:
        for table, model in tables.items():
            lost.update(copies.put_back(file_names(model, table_path(folder, manifest.id, table))))
    _require_empty_site()  # again, since copying can take hours
    start_again_at(manifest.migrations)
    _load(folder, manifest, tables)
    prepare_site()
    return manifest, sorted(lost)


def _require_empty_site() -> None:
    present = tables_after(applied_migrations())
    for model in (Board, User):
        if (table := present.get(model._meta.db_table)) and table._base_manager.exists():
            raise InputError(f"This site has {model._meta.verbose_name_plural}. Restore only into an empty one.")
    if (uptime := present.get(Uptime._meta.db_table)) and (before := list(uptime._base_manager.values())):
        time.sleep(1.5 * HEARTBEAT_SECONDS)
        if list(uptime._base_manager.values()) != before:
            raise InputError("This site is running. Stop `serve` and its workers first.")


def _check_tables(folder: Path, manifest: Manifest, tables: Tables) -> None:
    for name, model in tables.items():
        table, path = manifest.tables.get(name), table_path(folder, manifest.id, name)
        columns = [field.attname for field in stored_fields(model)]
        if not (table and table.columns == columns and path.exists() and digest_of(path) == table.sha256):
            raise InputError(f"The backup is damaged: {path} is missing or has changed.")


@transaction.atomic
def _load(folder: Path, manifest: Manifest, tables: Tables) -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), list(tables)):  # migrations may have added rows
            cursor.execute(statement)
        for name, model in tables.items():
            try:
                load_table(model, table_path(folder, manifest.id, name))
            except DataError as error:  # SQLite keeps values that Postgres refuses, such as text past its length
                raise InputError(f"This database refuses a row of {name}: {' '.join(str(error).split())}") from error
            if (rows := model._base_manager.count()) != manifest.tables[name].rows:
                raise InputError(f"The backup is damaged: {name} has {rows} of {manifest.tables[name].rows} rows.")
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
        if connection.vendor == "postgresql":  # or the checks of the foreign keys are planned for empty tables
            cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
