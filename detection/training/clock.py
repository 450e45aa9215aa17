"""A budget of wall time, on a machine whose other work may slow this one at any moment."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from statistics import fmean

OnProgress = Callable[[float, dict[str, float]], None]  # told the share done, and the mean losses since the last call
_REPORT_EVERY_S = 2
_RECENT_STEPS = 40


class Clock:
    def __init__(self, minutes: float, on_progress: OnProgress) -> None:
        self.budget_s, self._on_progress = 60 * minutes, on_progress
        self.reserved_cpu_s = 0.0  # for the work that follows training
        self._started, self._reported_s = time.monotonic(), -float("inf")
        self._losses: dict[str, list[float]] = defaultdict(list)
        self._recent: deque[tuple[float, float]] = deque(maxlen=_RECENT_STEPS)

    @property
    def elapsed_s(self) -> float:
        return time.monotonic() - self._started

    @property
    def training_ends_s(self) -> float:
        """Earlier when this thread has lately been getting less of a core."""
        (wall_from, cpu_from), (wall_to, cpu_to) = self._recent[0], self._recent[-1]
        slowdown = (wall_to - wall_from) / (cpu_to - cpu_from) if cpu_to > cpu_from else 1
        return self.budget_s - self.reserved_cpu_s * slowdown

    def step(self, losses: dict[str, float]) -> None:
        self._recent.append((self.elapsed_s, time.thread_time()))
        for name, loss in losses.items():
            self._losses[name].append(loss)
        self.tick()

    def tick(self) -> None:
        if self.elapsed_s - self._reported_s >= _REPORT_EVERY_S:
            self.report(min(self.elapsed_s / self.budget_s, 0.99))

    def report(self, share_done: float) -> None:
        self._reported_s, losses, self._losses = self.elapsed_s, self._losses, defaultdict(list)
        self._on_progress(share_done, {name: fmean(values) for name, values in losses.items()})
