"""Branch and bound for the cuttings that yield most.

Clearings are taken one at a time, the most promising first. Where one overlaps a cutting that is already placed, a
rip or a cross-cut parts the two. Their total is linear in the place of that cut, so only its two extremes are tried,
and the places that leave one of them exactly a smallest cutting.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from detection.grading.nhla.shapes import Box, Boxes, area, overlap

Sizes = tuple[tuple[int, int], ...]  # the length and width of each smallest cutting


class Found(NamedTuple):
    cuttings: list[Box]
    total: int
    cut_short: bool


class _Stop(Exception):
    pass


class Search:
    """Stops at `goal`. With `near_miss` it finds the most that it can, even when the goal is out of reach."""

    def __init__(self, sizes: Sizes, goal: int, steps: int, near_miss: bool) -> None:
        self._sizes, self._goal, self._steps, self._near_miss = sizes, goal, steps, near_miss
        self._best: list[Box] = []
        self._total = 0

    def run(self, clearings: list[Box], count: int) -> Found:
        usable = [box for box in clearings if self._least(box, 0) <= box[2] - box[0]]
        try:
            if usable:
                self._lay_grid(usable)
                self._extend([], 0, np.arange(len(usable)), count)
        except _Stop:
            pass
        return Found(self._best, self._total, self._steps < 0 and self._total < self._goal)

    def _lay_grid(self, usable: list[Box]) -> None:
        self._clearings = usable
        self._boxes: Boxes = np.array(usable)
        self._areas = np.array([area(box) for box in usable])
        self._xs, self._ys = np.unique(self._boxes[:, ::2]), np.unique(self._boxes[:, 1::2])
        columns, rows = np.searchsorted(self._xs, self._boxes[:, ::2]), np.searchsorted(self._ys, self._boxes[:, 1::2])
        self._cells = [np.s_[a:b, c:d] for (a, b), (c, d) in zip(columns.tolist(), rows.tolist(), strict=True)]

    def _least(self, box: Box, axis: int) -> int:
        """How far a box can be cut back along one axis and still be a cutting."""
        other, least = box[3 - axis] - box[1 - axis], 1 << 62
        for size in self._sizes:
            if size[1 - axis] <= other and size[axis] < least:
                least = size[axis]
        return least

    @property
    def _wanted(self) -> int:
        return self._total + 1 if self._near_miss else self._goal

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _Stop

    def _extend(self, placed: list[Box], total: int, candidates: Boxes, count: int) -> None:
        self._spend(8 + len(candidates) // 16)
        gains = self._areas[candidates]
        if placed:
            boxes, taken = self._boxes[candidates, None], np.array(placed)
            shared = np.maximum(np.minimum(boxes[..., 2:], taken[:, 2:]) - np.maximum(boxes[..., :2], taken[:, :2]), 0)
            gains = gains - (shared[..., 0] * shared[..., 1]).sum(1)
        order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
        candidates, ranked = candidates[order], gains[order].tolist()
        if total + sum(ranked[:count]) < self._wanted:
            return
        unions = self._unions(placed, candidates) if count > 1 else ranked
        for position, index in enumerate(candidates.tolist()):
            if total + min(sum(ranked[position : position + count]), unions[position]) < self._wanted:
                return
            # With nothing to follow, the last cutting has to reach the mark itself.
            floor = total if count > 1 else max(total, self._wanted - 1)
            ways = set(self._parted(placed, self._clearings[index], 0, total + int(self._areas[index]), floor))
            for grown, cuttings in sorted(ways, reverse=True):
                if grown > self._total:
                    self._best, self._total = list(cuttings), grown
                    if grown >= self._goal:
                        raise _Stop
                if count > 1:
                    # The same clearing may serve again, on the other side of a cutting that crosses it.
                    self._extend(list(cuttings), grown, candidates[position:], count - 1)

    def _unions(self, placed: list[Box], candidates: Boxes) -> list[float]:
        """For each candidate, the area not yet taken that it and those after it cover together."""
        xs, ys = self._xs, self._ys
        self._spend(8 + len(candidates) // 4 + len(xs) * len(ys) // 400)
        last = np.zeros((len(xs) - 1, len(ys) - 1), np.intp)
        for position, index in enumerate(candidates.tolist(), start=1):
            last[self._cells[index]] = position
        free = np.outer(xs[1:] - xs[:-1], ys[1:] - ys[:-1])
        for x0, y0, x1, y1 in placed:
            along, across = np.minimum(np.maximum(xs, x0), x1), np.minimum(np.maximum(ys, y0), y1)
            free -= (along[1:] - along[:-1])[:, None] * (across[1:] - across[:-1])
        return np.bincount(last.ravel(), free.ravel(), len(candidates) + 1)[:0:-1].cumsum()[::-1].tolist()

    def _parted(
        self, placed: list[Box], new: Box, first: int, total: int, floor: int
    ) -> Iterator[tuple[int, tuple[Box, ...]]]:
        """Each way to part `new` from the cuttings from `first` on that leaves a total above `floor`."""
        if total <= floor:
            return
        self._spend(1)
        index = next((index for index in range(first, len(placed)) if overlap(placed[index], new)), None)
        if index is None:
            yield total, (*placed, new)
            return
        old = placed[index]
        rest = total - area(old) - area(new)
        for axis in (0, 1):
            old_least, new_least = self._least(old, axis), self._least(new, axis)
            for old_first in (True, False):
                low, high = (old, new) if old_first else (new, old)
                low_least, high_least = (old_least, new_least) if old_first else (new_least, old_least)
                earliest = max(low[axis] + low_least, high[axis])
                latest = min(high[axis + 2] - high_least, low[axis + 2])
                marks = [at for size in self._sizes for at in (low[axis] + size[axis], high[axis + 2] - size[axis])]
                for cut in {at for at in (earliest, latest, *marks) if earliest <= at <= latest}:
                    before = (low[0], low[1], low[2], cut) if axis else (low[0], low[1], cut, low[3])
                    after = (high[0], cut, high[2], high[3]) if axis else (cut, high[1], high[2], high[3])
                    kept, added = (before, after) if old_first else (after, before)
                    changed = [*placed[:index], kept, *placed[index + 1 :]]
                    yield from self._parted(changed, added, index + 1, rest + area(before) + area(after), floor)
