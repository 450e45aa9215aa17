"""Bulk loading, on either database."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

from django.db import connection, models

_TYPES = {bool: "boolean", int: "bigint", str: "text", date: "date", datetime: "timestamptz"}


def execute(statement: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return list(cursor.fetchall()) if cursor.description else []


def temporary(name: str, rows: Sequence[Mapping[str, Any]], indexed: str) -> None:
    columns = ", ".join(f"{column} {_TYPES[type(value)]}" for column, value in rows[0].items())
    execute(f"CREATE TEMPORARY TABLE {name} ({columns})")
    adapt = connection.ops.adapt_datetimefield_value
    values = [[adapt(value) if isinstance(value, datetime) else value for value in row.values()] for row in rows]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {name} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {name} VALUES ({', '.join(['%s'] * len(rows[0]))})", values)
    execute(f"CREATE INDEX {name}_index ON {name} ({indexed})")
    execute(f"ANALYZE {name}")


def insert(table: type[models.Model], values: Mapping[str, str], rest: str) -> None:
    execute(f"INSERT INTO {table._meta.db_table} ({', '.join(values)}) SELECT {', '.join(values.values())} {rest}")


def seconds_after(time: str, seconds: str) -> str:
    if connection.vendor == "postgresql":
        return f"{time} + {seconds} * interval '1 second'"
    return f"datetime({time}, {seconds} || ' seconds')"


@contextmanager
def indexing_afterwards(tables: Sequence[type[models.Model]]) -> Iterator[None]:
    """Postgres builds an index much faster than it fills one."""
    if connection.vendor != "postgresql":
        yield
        return
    names = ", ".join(f"'{table._meta.db_table}'::regclass" for table in tables)
    constraints = execute(
        "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid), contype = 'f' AS refers "
        f"FROM pg_constraint WHERE contype IN ('f', 'p', 'u') AND (conrelid IN ({names}) OR confrelid IN ({names})) "
        "ORDER BY refers"
    )
    for table, name, *_ in reversed(constraints):
        execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    indexes = execute(
        f"SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid IN ({names})"
    )
    for name, _ in indexes:
        execute(f"DROP INDEX {name}")
    yield
    for _, definition in indexes:
        execute(definition)
    for table, name, definition, refers in constraints:
        execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}{' NOT VALID' * refers}")
