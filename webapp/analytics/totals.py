"""Keeps the totals equal to the boards, by changing both in one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from webapp.analytics.models import KEY, SUMS, Total
from webapp.boards.models import Board

Changes = defaultdict[tuple[Any, ...], list[int]]

_TABLE = Total._meta.db_table
_ADD = (
    f"INSERT INTO {_TABLE} ({', '.join(KEY + SUMS)}) VALUES ({', '.join(['%s'] * len(KEY + SUMS))}) "
    f"ON CONFLICT ({', '.join(KEY)}) DO UPDATE SET "
    + ", ".join(f"{name} = {_TABLE}.{name} + excluded.{name}" for name in SUMS)
)


def _no_changes() -> Changes:
    return defaultdict(lambda: [0] * len(SUMS))


def _day_start(at: datetime) -> datetime:
    return timezone.localtime(at).replace(hour=0, minute=0, second=0, microsecond=0, fold=0).astimezone(UTC)


def _tally(changes: Changes, board: Board, sign: int) -> None:
    if board.rule_set_id is None:
        return
    at = board.scanned_at.astimezone(UTC)
    starts = {
        Total.Span.QUARTER_HOUR: at.replace(minute=at.minute // 15 * 15, second=0, microsecond=0),
        Total.Span.DAY: _day_start(at),
    }
    shared = (board.line_id or 0, board.lot_id or 0, board.rule_set_id, board.grade, board.at_best, board.incomplete)
    # An unproven class is stored only where it was found, so it has no rate: that would always be 100%.
    counts = {name: count for name, count in board.defect_counts.items() if name not in board.unproven_classes}
    for span, start in starts.items():
        for name, count in {"": sum(board.defect_counts.values()), **counts, **board.derived_counts}.items():
            sums = changes[(span.value, start, *shared, name)]
            for column, amount in enumerate((1, count > 0, count, round(board.length_mm or 0))):
                sums[column] += sign * amount


def _apply(changes: Changes) -> None:
    # In key order, so that two workers never wait for each other's rows.
    rows = [
        (span, connection.ops.adapt_datetimefield_value(start), *rest, *sums)
        for (span, start, *rest), sums in sorted(changes.items())
        if any(sums)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_ADD, rows)


@contextmanager
def recounting(board: Board) -> Iterator[None]:
    """Change and save a locked board inside this, and it counts once, as it now is."""
    changes = _no_changes()
    _tally(changes, board, -1)
    yield
    _tally(changes, board, +1)
    _apply(changes)


def count(boards: Iterable[Board], sign: int) -> None:
    changes = _no_changes()
    for board in boards:
        _tally(changes, board, sign)
    _apply(changes)


@transaction.atomic
def rebuild() -> None:
    if connection.vendor == "postgresql":  # workers wait, or a board finished meanwhile could count twice
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {_TABLE} IN EXCLUSIVE MODE")
    Total.objects.all().delete()
    count(Board.objects.defer("verdict").iterator(), +1)


def follow_time_zone() -> None:
    """Days are the mill's, so they are counted again when its time zone has changed."""
    days = Total.objects.filter(span=Total.Span.DAY).values_list("scanned_at", flat=True).distinct()
    if any(day != _day_start(day) for day in days):
        rebuild()
