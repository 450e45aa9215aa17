"""Intervals from drawing boards again. Frames of one board are alike, so they are drawn together."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np

from detection.geometry import Floats
from detection.metrics.overlap import Rows
from detection.metrics.ranking import FIGURES, Ranking

DRAWS = 400
FEWEST_BOARDS = 5  # with fewer, an interval would look surer than it is
OVERALL = ""
Interval = tuple[float, float]


def redrawn_figures(rankings: Mapping[str, Ranking], board_of_image: Rows) -> dict[str, Floats]:
    """(draws, figures) for each class and OVERALL. The same boards give the same draws, so two models can be paired."""
    boards = board_of_image.max(initial=0) + 1
    if boards < FEWEST_BOARDS or not rankings:
        return {}
    rng = np.random.default_rng(0)
    draws = (np.bincount(rng.integers(boards, size=boards), minlength=boards)[board_of_image] for _ in range(DRAWS))
    table = np.array([[ranking.figures(times) for ranking in rankings.values()] for times in draws])
    with warnings.catch_warnings(action="ignore"):  # a draw may have no labels at all
        return dict(zip(rankings, table.transpose(1, 0, 2), strict=True)) | {OVERALL: np.nanmean(table, 1)}


def interval(values: Floats) -> Interval | None:
    """The middle 95%."""
    known = values[~np.isnan(values)]
    return (float(np.percentile(known, 2.5)), float(np.percentile(known, 97.5))) if len(known) else None


def intervals(draws: Floats) -> dict[str, Interval | None]:
    return {name: interval(column) for name, column in zip(FIGURES, draws.T, strict=True)}


def paired_interval(first: Sequence[float | None], second: Sequence[float | None]) -> Interval | None:
    """Of the second less the first, from the draws of two models on the same boards."""
    return interval(np.array(second, float) - np.array(first, float)) if len(first) == len(second) else None
