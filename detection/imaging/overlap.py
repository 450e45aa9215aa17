"""Chooses among frames that overlap, so that their cost follows the board's length and not their number."""

from bisect import bisect_right
from collections.abc import Sequence

_REACH = 0.8  # of a frame's length; the rest overlaps, so that its dim and distorted ends are not used


def covering(numbers: Sequence[int], advance_mm: float, frame_mm: float) -> list[int]:
    """Few of these rising frame numbers that show all that they show together."""
    chosen = list(numbers[:1])
    while chosen and chosen[-1] != numbers[-1]:
        farthest = bisect_right(numbers, chosen[-1] + _REACH * frame_mm / advance_mm) - 1
        chosen.append(numbers[max(farthest, bisect_right(numbers, chosen[-1]))])
    return chosen
