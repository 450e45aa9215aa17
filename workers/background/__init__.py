"""One module for each kind of task. Its `run(task, progress)` returns the result, or raises InputError."""

from typing import Any, Protocol


class Progress(Protocol):
    def __call__(self, share_done: float, so_far: dict[str, Any] | None = None) -> None:
        """Cheap to call. `so_far` becomes the task's result until it has ended."""
