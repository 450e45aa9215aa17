"""Sums along the length of a board. Each costs one sort and one pass."""

from collections.abc import Iterable, Mapping, Sequence

# Centres a whole metre apart, to the nearest 0.1 mm, are in different metres: a knot every 250 mm is 4 a metre.
_METRE_MM = 999.9499


def worst_metre(
    centres_mm: Sequence[float], weights: Sequence[float] | Mapping[int, float], rows: Iterable[int]
) -> tuple[float, list[int]]:
    """The greatest sum of weights among `rows` that any one metre holds, and the rows in that metre."""
    order = sorted(rows, key=centres_mm.__getitem__)
    first, total, worst, window = 0, 0.0, -1.0, slice(0)
    for last, row in enumerate(order):
        total += weights[row]
        while centres_mm[row] - centres_mm[order[first]] > _METRE_MM:
            total -= weights[order[first]]
            first += 1
        if total > worst:
            worst, window = total, slice(first, last + 1)
    return max(worst, 0.0), order[window]


def covered_mm(spans_mm: Iterable[Sequence[float]]) -> float:
    """The length that lies under at least one (start, end) span."""
    total_mm, reached_mm = 0.0, float("-inf")
    for start_mm, end_mm in sorted(spans_mm, key=lambda span: span[0]):
        if end_mm > reached_mm:
            total_mm += end_mm - max(start_mm, reached_mm)
            reached_mm = end_mm
    return total_mm
