"""Puts a side's frames end to end. Frames that overlap are cut at the middle of their overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from detection.imaging.decode import Pixels
from detection.imaging.resample import Frame, check_extent


@dataclass(frozen=True)
class Piece:
    """The part of a frame that is used. Distances are from where the side's first frame begins."""

    frame: Frame
    origin_mm: float  # of the whole frame
    from_mm: float
    to_mm: float

    @property
    def pixels(self) -> Pixels:
        columns = self.frame.pixels.shape[1]
        first, last = (
            round((mm - self.origin_mm) / self.frame.length_mm * columns) for mm in (self.from_mm, self.to_mm)
        )
        first = min(first, columns - 1)
        return self.frame.pixels[:, first : max(last, first + 1)]


def cut(frames: Sequence[Frame | None]) -> tuple[dict[int, Piece], list[tuple[float, float]]]:
    """The pieces by position, and the spans that no frame shows. A missing frame is as long as a usual one."""
    present = {number: frame for number, frame in enumerate(frames) if frame}
    usual_mm = float(np.median([frame.length_mm for frame in present.values()]))
    lengths = np.array([frame.length_mm if frame else usual_mm for frame in frames])
    advance_mm = next(iter(present.values())).advance_mm
    origins = np.arange(len(frames)) * advance_mm if advance_mm else np.cumsum([0, *lengths[:-1]])
    starts, ends = origins.copy(), origins + lengths
    check_extent(end_mm := ends[-1], 0)
    for before, after in pairwise(present):
        if ends[before] > starts[after]:
            ends[before] = starts[after] = (ends[before] + starts[after]) / 2
    pieces = {at: Piece(frame, origins[at], starts[at], ends[at]) for at, frame in present.items()}
    between = zip([0, *ends[list(present)]], [*starts[list(present)], end_mm], strict=True)
    return pieces, [(low, high) for low, high in between if high > low]
