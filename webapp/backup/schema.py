"""The database as its migrations left it, which is not always as this release's models describe it."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from detection.errors import InputError

Migration = tuple[str, str]  # app and name


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def tables_after(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    loader = MigrationLoader(connection)
    apps = loader.project_state(_last_of(migrations, loader)).apps if migrations else None
    models = apps.get_models(include_auto_created=True) if apps else []
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def start_again_at(migrations: Collection[Migration]) -> None:
    """Drops the site's tables, and makes those of these migrations."""
    with connection.schema_editor() as editor:
        for table in (*tables_after(applied_migrations()), MigrationRecorder.Migration._meta.db_table):
            if table in connection.introspection.table_names():
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    executor = MigrationExecutor(connection)
    executor.migrate(_last_of(migrations, executor.loader))


def _last_of(migrations: Collection[Migration], loader: MigrationLoader) -> list[Migration]:
    """Those on which none of the others depends."""
    nodes = loader.graph.node_map
    if unknown := sorted(set(migrations) - set(loader.disk_migrations)):
        raise InputError(f"The data is of a newer Knotline, with the migration {'.'.join(unknown[0])}. Upgrade first.")
    known = set(migrations) & set(nodes)
    return sorted(key for key in known if not any(child.key in known for child in nodes[key].children))
