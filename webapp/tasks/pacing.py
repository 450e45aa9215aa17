"""Keeps long work from shutting the cameras out."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

_SQLITE_REST = 0.5  # of the time for which the work held the database


@contextmanager
def resting_afterwards() -> Iterator[None]:
    """Put it around each transaction. SQLite's writers poll instead of queueing, so others need gaps to get in."""
    started = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep(_SQLITE_REST * (time.monotonic() - started))
