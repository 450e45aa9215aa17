"""Clearings: the clear rectangles of a face that cannot grow in any direction. Every cutting lies in one."""

from itertools import chain

import numpy as np

from detection.grading.nhla.shapes import Box, Boxes

MAX_STEPS = 60_000  # obstacles passed


def clearings(obstacles: Boxes, length: int, width: int, least_length: int, least_width: int) -> tuple[list[Box], bool]:
    """The clearings of at least this size, and whether the step limit was reached."""
    obstacles = obstacles[np.argsort(obstacles[:, 1], kind="stable")]
    listed: list[list[int]] = obstacles.tolist()
    # A clearing stands on the board's edge or on an obstacle. From there it rises until it meets another.
    footings: dict[int, list[tuple[int, int]]] = {0: [(0, length)]}
    for x0, _, x1, y1 in listed:
        if 0 < y1 <= width - least_width:
            footings.setdefault(y1, []).append((x0, x1))
    found: set[Box] = set()
    steps = 0
    for floor, feet in sorted(footings.items()):
        spans = [(0, length)] if length >= least_length else []
        above = map(listed.__getitem__, np.flatnonzero(obstacles[:, 3] > floor))
        steps += len(listed) // 200
        for x0, y0, x1, _ in chain(above, [[0, width, length, width]]):
            if not spans:
                break
            steps += 1
            kept = []
            for start, end in spans:
                if x1 <= start or end <= x0:
                    kept.append((start, end))
                    continue
                if y0 - floor >= least_width:
                    found.add((start, floor, end, y0))
                for a, b in ((start, x0), (x1, end)):
                    if b - a >= least_length and any(left < b and a < right for left, right in feet):
                        kept.append((a, b))
            spans = kept
        if steps > MAX_STEPS:
            return sorted(found), True
    return sorted(found), False
