"""How sure a share is, and an order in which a few boards cannot come first by luck."""

from math import sqrt

_Z = 1.96
AVERAGE_BOARDS = 20


def interval(hits: float, boards: float) -> tuple[float, float]:
    """Wilson's 95% interval."""
    centre, reach = hits + _Z**2 / 2, _Z * sqrt(hits * (boards - hits) / boards + _Z**2 / 4)
    return max(0, (centre - reach) / (boards + _Z**2)), min(1, (centre + reach) / (boards + _Z**2))


def surely_at_least(hits: int, boards: int, overall_share: float) -> float:
    """The interval's lower end, once some average boards have been added. One bad board of one proves little."""
    return interval(hits + AVERAGE_BOARDS * overall_share, boards + AVERAGE_BOARDS)[0]
