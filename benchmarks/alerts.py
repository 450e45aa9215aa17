"""Simulates a line under the alerts' own limits: how often they cry wolf, and how soon they see a real change.

It makes 100,000 boards a day in lots of 2,000. Of these 5% are cracked, with a relative spread of 15% between lots.
"""

import argparse
import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from webapp.analytics.stats.control import (
    BASELINE_DAYS,
    CHECK_SECONDS,
    WINDOW,
    Counts,
    Usual,
    baseline,
    is_alarming,
    is_calm,
)

DAY_BOARDS, LOT_BOARDS, SHARE, SPREAD = 100_000, 2000, 0.05, 0.15
CHECK_BOARDS = -(-DAY_BOARDS * CHECK_SECONDS // 86_400)
SOON_BOARDS, CHANGES_A_DAY = 500, 20


def _chances(rng: np.random.Generator) -> NDArray[np.float64]:
    """Of a crack, for each board of a day."""
    return np.repeat(SHARE * rng.normal(1, SPREAD, DAY_BOARDS // LOT_BOARDS).clip(0), LOT_BOARDS)


def _days(count: int, rng: np.random.Generator) -> Iterator[tuple[Usual, NDArray[np.float64], NDArray[np.bool_]]]:
    """The limits from the fortnight before, and the chances and cracks of a day and of the window that precedes it."""
    boards = np.arange(DAY_BOARDS)
    starts = np.union1d(boards[::LOT_BOARDS], np.arange(24) * DAY_BOARDS // 24)
    sizes = np.diff(starts, append=DAY_BOARDS).tolist()
    past: list[Counts] = []
    chances, cracked = np.zeros(WINDOW), np.zeros(WINDOW, bool)
    for day in range(BASELINE_DAYS + count):
        today = _chances(rng)
        chances, cracked = np.r_[chances[-WINDOW:], today], np.r_[cracked[-WINDOW:], rng.random(DAY_BOARDS) < today]
        if day >= BASELINE_DAYS:
            usual = baseline({key: counts for earlier in past[-BASELINE_DAYS:] for key, counts in earlier.items()})
            assert usual
            yield usual, chances, cracked
        keys = [(first, first // LOT_BOARDS) for first in (day * DAY_BOARDS + starts).tolist()]
        hits = np.add.reduceat(cracked[WINDOW:], starts, dtype=int).tolist()
        past.append(dict(zip(keys, zip(hits, sizes, strict=True), strict=True)))


def _in_windows(cracked: NDArray[np.bool_], first_check: int = 1) -> NDArray[np.int64]:
    so_far = np.r_[0, np.cumsum(cracked)]
    return np.asarray((so_far[WINDOW:] - so_far[:-WINDOW])[first_check::CHECK_BOARDS])


def simulate(weeks: int, seed: int) -> dict[str, float]:
    rng, false_alerts, is_open, flagged = np.random.default_rng(seed), 0, False, []
    for usual, chances, cracked in _days(7 * weeks, rng):
        hits = _in_windows(cracked)
        alarming = is_alarming(usual, hits, WINDOW)
        for alarms in alarming[alarming | is_calm(usual, hits, WINDOW)].tolist():
            false_alerts += alarms and not is_open
            is_open = alarms
        for start in rng.integers(WINDOW, DAY_BOARDS - SOON_BOARDS, CHANGES_A_DAY):
            tripled = rng.random(SOON_BOARDS) < 3 * chances[start : start + SOON_BOARDS]
            hits = _in_windows(np.r_[cracked[start - WINDOW : start], tripled], int(rng.integers(CHECK_BOARDS)) + 1)
            flagged.append(is_alarming(usual, hits, WINDOW).any())
    return {"weeks": weeks, "false_alerts_a_week": false_alerts / weeks, "flagged_within_500": float(np.mean(flagged))}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    print(json.dumps(simulate(**vars(parser.parse_args()))))
