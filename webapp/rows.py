"""Reads and writes for what runs with every frame, by statements that skip the ORM and are planned only once.

The ORM takes longer to build such a query, and Postgres to plan it, than the database takes to run it.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def run(sql: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            import psycopg  # slow to load, and of no use on SQLite

            # Django's own cursor writes the values into the text, which then cannot be prepared.
            cursor.cursor = psycopg.Cursor(database.connection)
            database.connection.prepare_threshold = 0
            try:
                cursor.execute(sql, values)
            finally:
                database.connection.prepare_threshold = None
        else:
            cursor.execute(sql, values)
        return [] if cursor.cursor.description is None else cursor.fetchall()


def select(model: type[Row], condition: str, values: Sequence[object], *, lock: bool = False) -> list[Row]:
    """`condition` is what follows WHERE."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, names, converters = _reading(model)
    locking = " FOR NO KEY UPDATE" if lock and database.features.has_select_for_no_key_update else ""
    rows = list(map(list, run(f"{sql} WHERE {condition}{locking}", values)))
    for row in rows:
        for at, convert, column in converters:
            row[at] = convert(row[at], column, database)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def insert(row: Model) -> None:
    """Like `save` for a new row, but without signals."""
    fields = [field for field in row._meta.concrete_fields if not field.primary_key]
    sql = f"INSERT INTO {row._meta.db_table} ({_columns(fields)}) VALUES ({', '.join(['%s'] * len(fields))})"
    [(row.pk,)] = run(f"{sql} RETURNING id", _stored(row, fields))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: Model, *names: str) -> None:
    """Like `save` with `update_fields`, but without signals."""
    fields = [field for field in row._meta.concrete_fields if field.name in names]
    assert len(fields) == len(names)
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    run(f"UPDATE {row._meta.db_table} SET {changes} WHERE id = %s", [*_stored(row, fields), row.pk])


def _stored(row: Model, fields: Sequence["Field[Any, Any]"]) -> list[object]:
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]


def _columns(fields: Sequence["Field[Any, Any]"]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


@cache
def _reading(model: type[Model]) -> tuple[str, list[str], list[tuple[int, Callable[..., Any], Any]]]:
    """The statement's start, its columns' attributes, and what turns their values into Python's."""
    database, table, fields = connections[DEFAULT_DB_ALIAS], model._meta.db_table, model._meta.concrete_fields
    converters = [
        (at, convert, column)
        for at, column in enumerate(field.get_col(table) for field in fields)
        for convert in (*database.ops.get_db_converters(column), *column.get_db_converters(database))
    ]
    return f"SELECT {_columns(fields)} FROM {table}", [field.attname for field in fields], converters
