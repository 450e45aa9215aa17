"""Control limits for a share of boards, which allow for lots that differ.

On the arcsine scale a share of n boards has the variance 1/(4n), whatever the share. Lots add a variance of their own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

MIN_GROUPS = 8
CHART_SIGMAS = 3
_MAD_OF_NORMAL = 0.6745


def _angle(hits: ArrayLike, boards: ArrayLike) -> NDArray[np.float64]:
    """Anscombe's form, which keeps that variance down to a few hits."""
    return np.arcsin(np.sqrt(np.add(hits, 3 / 8) / np.add(boards, 3 / 4)))


@dataclass(frozen=True)
class Usual:
    share: float
    spread: float  # the standard deviation between lots, on the arcsine scale

    @classmethod
    def of(cls, hits: Sequence[int] | NDArray[Any], boards: Sequence[int] | NDArray[Any]) -> Self | None:
        """From groups of boards, of which a good many may be unusual. None if there are too few to tell."""
        if len(boards) < MIN_GROUPS:
            return None
        found, sizes = np.array(hits), np.array(boards)
        angles, chance = _angle(found, sizes), 1 / (4 * sizes + 2)
        # Medians say which groups are ordinary. Those then give steadier figures than the medians would.
        squares = (angles - np.median(angles)) ** 2
        rough = max(0, np.median(squares / _MAD_OF_NORMAL**2 - chance))
        ordinary = squares <= 3.5**2 * (chance + rough)
        found, sizes, angles, chance = found[ordinary], sizes[ordinary], angles[ordinary], chance[ordinary]
        weights = 1 / (chance + rough)
        share = float(np.average(found / sizes, weights=weights))
        beyond_chance = (angles - _angle(share * sizes, sizes)) ** 2 - chance
        return cls(share, float(np.sqrt(max(0, np.average(beyond_chance, weights=weights**2)))))

    def sigmas(self, hits: ArrayLike, boards: ArrayLike) -> NDArray[np.float64]:
        """How far above the usual share, in standard deviations."""
        return (_angle(hits, boards) - _angle(np.multiply(boards, self.share), boards)) / self._sigma(boards)

    def limit(self, boards: ArrayLike, sigmas: float) -> NDArray[np.float64]:
        """The share that lies so many standard deviations above the usual one."""
        angle = _angle(np.multiply(boards, self.share), boards) + sigmas * self._sigma(boards)
        hits = np.sin(np.clip(angle, 0, np.pi / 2)) ** 2 * np.add(boards, 3 / 4) - 3 / 8
        return np.clip(hits / boards, 0, 1)

    def _sigma(self, boards: ArrayLike) -> NDArray[np.float64]:
        return np.sqrt(1 / (4 * np.asarray(boards) + 2) + self.spread**2)


# The live check. benchmarks/alerts.py measures what these give.
WINDOW = 450  # boards
CHECK_SECONDS = 15
BASELINE_DAYS = 14
_ALERT_SIGMAS, _CALM_SIGMAS = 4, 2
_ODDS_RATIO = 2  # many boards make even a trifling rise certain, and nobody should be called for that
Counts = Mapping[tuple[Any, ...], tuple[int, int]]  # hits and boards, by hour and lot


def baseline(counts: Counts) -> Usual | None:
    """Joins a lot's hours into groups at least as large as the window, and so as likely to differ from each other."""
    hits: list[int] = []
    boards: list[int] = []
    filling = None
    for (_, lot_id), (its_hits, its_boards) in sorted(counts.items(), key=lambda item: item[0][::-1]):
        if filling != lot_id or boards[-1] >= WINDOW:
            filling = lot_id
            hits.append(0)
            boards.append(0)
        hits[-1] += its_hits
        boards[-1] += its_boards
    return Usual.of(hits, boards)


def is_alarming(usual: Usual, hits: ArrayLike, boards: int) -> NDArray[np.bool_]:
    doubled = _ODDS_RATIO * usual.share / (1 + (_ODDS_RATIO - 1) * usual.share)
    return (usual.sigmas(hits, boards) > _ALERT_SIGMAS) & (np.divide(hits, boards) > doubled)


def is_calm(usual: Usual, hits: ArrayLike, boards: int) -> NDArray[np.bool_]:
    """Well short of alarming, so that a rate that hovers at the limit is one episode."""
    return usual.sigmas(hits, boards) < _CALM_SIGMAS
