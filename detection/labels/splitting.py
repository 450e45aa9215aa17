"""Sets images aside for validation."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")
_HELD_OUT = 0.1


def hold_out(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """All but the last tenth, and that tenth: a run of neighbours, since frames of one board on both sides leak."""
    cut = len(items) - max(1, round(_HELD_OUT * len(items)))
    return list(items[:cut]), list(items[cut:])
