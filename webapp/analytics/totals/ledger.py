"""Adds boards to the totals and takes them out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any

from django.db import connection, models, transaction

from webapp.analytics.bins import BINS, SIZES
from webapp.analytics.models import BIN_TABLES, REASON_TABLES, SUM_TABLES, CountedBoard, CountedLot
from webapp.analytics.models.parts import SUMS
from webapp.analytics.totals import findings
from webapp.analytics.totals.rows import counted_rows
from webapp.boards.models import Board

Table = type[models.Model]
Entry = tuple[Sequence[Table], str, dict[str, int]]  # where to add, under which class, and what
TABLES: tuple[Table, ...] = (*SUM_TABLES, *BIN_TABLES, *REASON_TABLES, CountedLot)
CHUNK = 200
_LOCK = 0x6B6E6F74  # any number that nothing else in the database locks
_MAX_PARAMETERS = 30_000


@contextmanager
def recounting(board: Board) -> Iterator[None]:
    """Change and save a locked board inside this, and it counts once, as it now is."""
    had_result = board.rule_set_id is not None
    yield
    if had_result or board.rule_set_id:
        count([board], +1)


def count(boards: Iterable[Board], sign: int) -> None:
    """With +1, each locked board counts once, as it now is, whether or not it counted before. With -1, not at all."""
    remaining = iter(boards)
    while chunk := list(islice(remaining, CHUNK)):
        _replace([board.pk for board in chunk], counted_rows(chunk) if sign > 0 else [])


def lock() -> None:
    """One writer until the transaction ends, as on SQLite. They all change the same few rows, and could deadlock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])


def entries(row: CountedBoard) -> Iterator[Entry]:
    sums = {"boards": 1} | {name: getattr(row, name) for name in SUMS}
    yield (CountedLot,), "", {"boards": 1}
    yield SUM_TABLES, "", sums
    if row.reason:
        yield REASON_TABLES, "", {"boards": 1}
    for name, words in findings.read(row.findings).items():
        own = {"losing": words[findings.LOSING], "lost_cents": row.lost_by_class.get(name, 0)}
        yield SUM_TABLES, name, sums | own | {"defects": sum(words[size] for size in SIZES)}
        filled = [bin for bin in BINS if bin in words]
        in_bins = {f"{bin}_defects": words[bin] for bin in filled} | {f"{bin}_boards": 1 for bin in filled}
        yield BIN_TABLES, name, {"boards": 1} | in_bins
        if findings.BLAMED in words:
            yield REASON_TABLES, name, {"boards": 1}


@cache
def key_names(table: Table) -> tuple[str, ...]:
    return tuple(field.name for field in table._meta.pk_fields)


def key_in(table: Table, fields: dict[str, Any]) -> tuple[Any, ...]:
    if getattr(table, "span", "") == "month":
        fields = fields | {"day": fields["day"].replace(day=1)}
    return tuple(fields[name] for name in key_names(table))


@transaction.atomic(savepoint=False)
def _replace(board_ids: list[int], rows: list[CountedBoard]) -> None:
    lock()
    old = CountedBoard.objects.filter(pk__in=board_ids)
    changes: defaultdict[Table, defaultdict[tuple[Any, ...], Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for counted, change in ((old, Counter.subtract), (rows, Counter.update)):
        for row in counted:
            for tables, name, amounts in entries(row):
                fields = vars(row) | {"defect_class": name}
                for table in tables:
                    change(changes[table][key_in(table, fields)], amounts)
    old.delete()
    CountedBoard.objects.bulk_create(rows)
    for table, by_key in changes.items():
        _add(table, {key: amounts for key, amounts in by_key.items() if any(amounts.values())})


def _add(table: Table, changes: dict[tuple[Any, ...], Counter[str]]) -> None:
    """Django's own upsert can only replace a value, not add to it."""
    name, keys = table._meta.db_table, key_names(table)
    columns = sorted({column for amounts in changes.values() for column, amount in amounts.items() if amount})
    row_of_values = f"({', '.join(['%s'] * (len(keys) + len(columns)))})"
    additions = ", ".join(f"{column} = {name}.{column} + excluded.{column}" for column in columns)
    rows = ([*map(_adapted, key), *(amounts[column] for column in columns)] for key, amounts in changes.items())
    with connection.cursor() as cursor:
        while chunk := list(islice(rows, _MAX_PARAMETERS // (len(keys) + len(columns)))):
            cursor.execute(
                f"INSERT INTO {name} ({', '.join([*keys, *columns])}) VALUES {', '.join([row_of_values] * len(chunk))} "
                f"ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {additions}",
                [value for row in chunk for value in row],
            )


def _adapted(value: Any) -> Any:
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
