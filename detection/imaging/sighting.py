"""What a camera saw, with the board's outline drawn on it, for someone who is setting the camera up."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from detection.errors import InputError
from detection.imaging.decode import Pixels
from detection.imaging.layout import Layout, measure
from detection.imaging.outline import NoBoardError
from detection.imaging.picture import is_flipped, jpeg
from detection.imaging.pieces import Piece, cut
from detection.imaging.resample import Source, load_side
from detection.imaging.scale import Scale

_MM_PER_PX = 0.5
_GAP_BGR, _OUTLINE_BGR = (128, 128, 128), (255, 230, 0)


@dataclass(frozen=True)
class Sighting:
    """Either the board's layout, or why no board was found in the picture."""

    jpeg: bytes
    layout: Layout | None
    problem: str = ""


def sight(sources: Sequence[Source | None], scale: Scale) -> Sighting:
    frames, problems = load_side(sources, scale, _MM_PER_PX)
    if not any(frames):
        raise InputError(next(iter(problems.values())))
    pieces = cut(frames)[0]
    canvas, layout, problem = _joined(list(pieces.values())), None, ""
    try:
        layout = measure(frames, _MM_PER_PX)
        _draw_outline(canvas, layout, pieces)
    except NoBoardError as error:
        problem = str(error)
    return Sighting(jpeg(canvas[::-1] if is_flipped(scale) else canvas), layout, problem)


def _joined(pieces: list[Piece]) -> Pixels:
    firsts, parts = [round(piece.from_mm / _MM_PER_PX) for piece in pieces], [piece.pixels for piece in pieces]
    length = max(first + part.shape[1] for first, part in zip(firsts, parts, strict=True))
    canvas = np.full((max(map(len, parts)), length, 3), _GAP_BGR, np.uint8)
    for first, part in zip(firsts, parts, strict=True):
        # Rounding can leave a column between two pieces, which the first one's last column fills.
        canvas[: len(part), first + part.shape[1] : first + part.shape[1] + 1] = part[:, -1:]
        canvas[: len(part), first : first + part.shape[1]] = part
    return canvas


def _draw_outline(canvas: Pixels, layout: Layout, pieces: dict[int, Piece]) -> None:
    middle_mm = np.array(
        [
            (x_mm - stretch.origin_mm + pieces[stretch.frame].origin_mm, centre_mm)
            for stretch in layout.stretches
            for x_mm, centre_mm in zip(stretch.x_mm, stretch.centre_mm, strict=True)
        ]
    ).reshape(-1, 2)
    half_mm = np.array([0, layout.width_mm / 2])
    corners_px = np.concatenate([middle_mm - half_mm, middle_mm[::-1] + half_mm]) / _MM_PER_PX
    cv2.polylines(canvas, [corners_px.round().astype(np.int32)], True, _OUTLINE_BGR, 2, cv2.LINE_AA)
