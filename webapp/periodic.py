"""What `serve` does from time to time, each in a thread of its own. Several sites' processes may do it at once."""

from collections.abc import Callable
from typing import NamedTuple


class Chore(NamedTuple):
    run: Callable[[], object]
    every_seconds: float
