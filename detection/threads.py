"""Spreads decoding and inference over the cores. Both release the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import cv2

USABLE_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CORES = min(USABLE_CORES, 8)  # beyond this, the Python between the calls is the limit
Item = TypeVar("Item")
Result = TypeVar("Result")

cv2.setNumThreads(1)  # whole images are spread over the cores, so OpenCV's own pool would only compete


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results in order. Only a few items are ahead of the reader at any time, so memory stays flat."""
    with ThreadPoolExecutor(CORES) as pool:
        ahead: deque[Future[Result]] = deque()
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > 2 * CORES:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
