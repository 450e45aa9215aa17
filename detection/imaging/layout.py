"""Where a side's frames lie on the board: its length and width, and how to lay it out straight."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from detection.imaging.centre_line import Run, centre_line, steps
from detection.imaging.decode import Pixels
from detection.imaging.look import Look, look_of
from detection.imaging.outline import Outline, find_outline, is_blank
from detection.imaging.pieces import Piece, cut
from detection.imaging.resample import Frame

_UNSEEN_MM = 30  # a longer run without wood inside the board is a lost picture, not a knot hole
_SLIVER_MM = 2  # between frames that were meant to meet
BELT_BGR = (24, 20, 14)


class Stretch(BaseModel):
    """A piece of one frame. `x_mm` is its span on the board and `centre_mm` the board's middle in the frame there."""

    frame: int
    origin_mm: float  # where the frame begins, on the board
    x_mm: tuple[float, float]
    centre_mm: tuple[float, float]

    @property
    def slope(self) -> float:
        return (self.centre_mm[1] - self.centre_mm[0]) / (self.x_mm[1] - self.x_mm[0])


class Layout(BaseModel):
    length_mm: float
    width_mm: float
    complete: bool
    stretches: list[Stretch]
    look: Look | None = None


def measure(frames: Sequence[Frame | None], mm_per_px: float) -> Layout:
    """Lays out consecutive 8-bit frames. One that is None leaves a gap, unless its neighbours overlap."""
    pieces, gaps = cut(frames)
    present = {number: piece.frame for number, piece in pieces.items()}
    height = max(len(frame.pixels) for frame in present.values())
    joined = cv2.hconcat([_padded(piece.pixels, height) for piece in pieces.values()])
    outline = find_outline(joined, mm_per_px)

    counts = [piece.pixels.shape[1] for piece in pieces.values()]
    owner = np.repeat(list(present), counts)
    x_mm = np.concatenate(
        [np.linspace(piece.from_mm, piece.to_mm, piece.pixels.shape[1], endpoint=False) for piece in pieces.values()]
    )
    across_mm = np.repeat([frame.width_mm / len(frame.pixels) for frame in present.values()], counts)
    widths, centres = (
        (outline.bottom_px - outline.top_px) * across_mm,
        (outline.bottom_px + outline.top_px) / 2 * across_mm,
    )
    seen = outline.wood & ~np.isin(owner, [number for number, frame in present.items() if is_blank(frame.pixels)])
    seen = seen if seen.any() else outline.wood
    wood = np.flatnonzero(seen)
    start_mm, end_mm = x_mm[wood[0]], min(x_mm[wood[-1]] + mm_per_px, pieces[max(pieces)].to_mm)
    width_mm = float(np.median(widths[wood]))
    # Where a dark knot or wane bites into one edge, the middle of the visible wood is not the board's middle.
    off = np.abs(widths - width_mm)
    trusted = seen & (off <= max(1.5, np.percentile(off[wood], 60)))

    # Across a missing frame the board may have stepped unseen.
    breaks = [*x_mm[steps(joined, centres / mm_per_px, trusted)], *(high for _, high in gaps)]
    bounds = np.unique(np.clip([start_mm, *breaks, end_mm], start_mm, end_mm))
    stretches = _stretches(centre_line(x_mm[trusted], centres[trusted], bounds), pieces, start_mm)
    slope = np.median([stretch.slope for stretch in stretches] or [0.0])
    lost = _loses_wood(gaps, pieces, start_mm, end_mm) or np.diff(x_mm[wood]).max(initial=0) > _UNSEEN_MM
    return Layout(
        length_mm=round(end_mm - start_mm, 1),
        width_mm=round(width_mm / np.hypot(1, slope), 1),
        complete=not (lost or _ends_in_blank_frame(joined, owner, wood, outline)),
        stretches=stretches,
        look=look_of(joined, outline, wood),
    )


def _stretches(runs: Iterable[Run], pieces: dict[int, Piece], start_mm: float) -> list[Stretch]:
    """The centre line, cut at each node and each seam."""
    numbers = list(pieces)
    spans = np.array([(piece.from_mm, piece.to_mm) for piece in pieces.values()])
    stretches = []
    for nodes, middles in runs:
        cuts = np.union1d(nodes, spans[(spans > nodes[0]) & (spans < nodes[-1])])
        for (low, high), middle in zip(pairwise(cuts), pairwise(np.interp(cuts, nodes, middles)), strict=True):
            at = np.searchsorted(spans[:, 0], (low + high) / 2) - 1
            if high - low > 1e-6 and (low + high) / 2 < spans[at, 1]:
                origin_mm, x_mm = pieces[numbers[at]].origin_mm - start_mm, (low - start_mm, high - start_mm)
                stretches.append(Stretch(frame=numbers[at], origin_mm=origin_mm, x_mm=x_mm, centre_mm=middle))
    return stretches


def _loses_wood(gaps: list[tuple[float, float]], pieces: dict[int, Piece], start_mm: float, end_mm: float) -> bool:
    """Where frames overlap, only a gap that touches the board counts. Elsewhere any missing frame does."""
    if not next(iter(pieces.values())).frame.advance_mm:
        return bool(gaps)
    return any(
        high - low > _SLIVER_MM and high > start_mm - _SLIVER_MM and low < end_mm + _SLIVER_MM for low, high in gaps
    )


def _padded(pixels: Pixels, height: int) -> Pixels:
    if len(pixels) == height:
        return pixels
    return cv2.copyMakeBorder(pixels, 0, height - len(pixels), 0, 0, cv2.BORDER_REPLICATE)


def _ends_in_blank_frame(joined: Pixels, owner: NDArray[np.intp], wood: NDArray[np.intp], outline: Outline) -> bool:
    """Wood that stops exactly at a seam, next to a frame that does not show the belt, went on unseen."""
    for inside, outside in ((wood[0], wood[0] - 1), (wood[-1], wood[-1] + 1)):
        if 0 <= outside < len(owner) and owner[outside] != owner[inside]:
            rows = np.arange(len(joined))
            beside = (rows < outline.top_px[inside] - 3) | (rows > outline.bottom_px[inside] + 3)
            beyond = joined[:, owner == owner[outside]]
            if not beside.any():
                if not 12 < np.median(beyond) < 240:
                    return True
                continue
            belt, there = (np.median(part[beside], (0, 1)) for part in (joined[:, owner == owner[inside]], beyond))
            if np.abs(belt - there).max() > 4 + 0.2 * belt.max():
                return True
    return False


def straighten(frames: Sequence[Frame | None], layout: Layout, mm_per_px: float, margin_px: int = 0) -> Pixels:
    """The board alone, with `margin_px` of belt beside it: column 0 is its leading end and its middle is level."""
    height = max(1, round(layout.width_mm / mm_per_px)) + 2 * margin_px
    canvas = np.empty((height, max(1, round(layout.length_mm / mm_per_px)), 3), np.uint8)
    cv2.rectangle(canvas, (0, 0), canvas.shape[1::-1], BELT_BGR, cv2.FILLED)
    for piece in layout.stretches:
        frame = frames[piece.frame]
        first, last = (min(round(x / mm_per_px), canvas.shape[1]) for x in piece.x_mm)
        if frame is None or first == last:
            continue
        rows, columns = frame.pixels.shape[:2]
        per_mm = np.array([[columns / frame.length_mm], [rows / frame.width_mm]])
        x_mm = (first + 0.5) * mm_per_px
        y_mm = piece.centre_mm[0] + piece.slope * (x_mm - piece.x_mm[0]) + (0.5 - height / 2) * mm_per_px
        to_frame = per_mm * [[mm_per_px, 0, x_mm - piece.origin_mm], [piece.slope * mm_per_px, mm_per_px, y_mm]]
        to_frame[:, 2] -= 0.5
        canvas[:, first:last] = cv2.warpAffine(
            frame.pixels,
            to_frame,
            (last - first, height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
    return canvas
