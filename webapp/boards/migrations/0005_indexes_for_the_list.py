from contextlib import suppress
from typing import Any

from django.db import DatabaseError, migrations, models, transaction


def index_names(apps: Any, schema_editor: Any) -> None:
    """For finding a board by part of its name. A Postgres that lacks the extension, or forbids it, searches slowly."""
    if schema_editor.connection.vendor == "postgresql":
        with suppress(DatabaseError), transaction.atomic():
            schema_editor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            schema_editor.execute(
                "CREATE INDEX board_by_part_of_name ON boards_board USING gin (UPPER(name) gin_trgm_ops)"
            )


class Migration(migrations.Migration):
    dependencies = [("boards", "0004_cameras_and_retention")]

    operations = [
        migrations.AddIndex(
            "board",
            models.Index(condition=models.Q(("off_size", True)), fields=["-scanned_at", "-id"], name="board_off_size"),
        ),
        migrations.RunPython(index_names, migrations.RunPython.noop),
    ]
