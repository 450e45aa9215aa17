"""A table as a file that either database can load: gzipped, with a JSON array on a line for each row."""

import base64
import gzip
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast

from webapp.storage import sync_to_disk

_WRITTEN_AS_TEXT = (
    models.DateField,
    models.TimeField,
    models.DurationField,
    models.DecimalField,
    models.UUIDField,
    models.BinaryField,
)


def stored_fields(model: type[models.Model]) -> list[Any]:
    """By name, because the order of a migrated model's fields is not fixed."""
    fields = (field for field in model._meta.local_concrete_fields if not field.generated)
    return sorted(fields, key=lambda field: field.attname)


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def write_table(model: type[models.Model], path: Path) -> int:
    """The number of rows."""
    # A JSON column stays the text that it is: that is quicker, and keeps JSON's null apart from SQL's.
    columns = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in stored_fields(model)
    ]
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    with gzip.open(path, "wt", compresslevel=1, encoding="ascii") as file:
        for row in model._base_manager.order_by().values_list(*columns).iterator(chunk_size=500):
            file.write(encode(row) + "\n")
            count += 1
    sync_to_disk(path)
    return count


def _rows(path: Path) -> Iterator[list[Any]]:
    with gzip.open(path, "rt", encoding="ascii") as file:
        yield from map(json.loads, file)


def file_names(model: type[models.Model], path: Path) -> Iterator[str]:
    """The stored files that a table's rows name."""
    if places := [at for at, field in enumerate(stored_fields(model)) if isinstance(field, models.FileField)]:
        yield from (row[at] for row in _rows(path) for at in places if row[at])


def _reader(field: Any) -> Callable[[Any], Any] | None:
    if field.is_relation:
        return _reader(field.target_field)
    if isinstance(field, _WRITTEN_AS_TEXT):
        return lambda text: field.get_db_prep_save(field.to_python(text), connection)
    return None


def load_table(model: type[models.Model], path: Path) -> None:
    """Past the ORM, which would stamp new times on the rows."""
    fields, quote = stored_fields(model), connection.ops.quote_name
    readers = [(at, read) for at, field in enumerate(fields) if (read := _reader(field))]

    def rows() -> Iterator[list[Any]]:
        for row in _rows(path):
            for at, read in readers:
                row[at] = read(row[at])
            yield row

    table = f"{quote(model._meta.db_table)} ({', '.join(quote(field.column) for field in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows():
                    copy.write_row(row)
        else:
            insert = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})"
            cursor.executemany(insert, rows())  # type: ignore[arg-type]  # SQLite takes any iterable
