"""Finds the wood against the belt, in a picture where the board runs along x."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.errors import InputError
from detection.geometry import Floats
from detection.imaging.decode import Pixels

STEP_PX = 4  # edges change slowly along a board, so they are traced in every fourth column
MIN_WIDTH_MM = 8
_WHITE, _DARKEST_WOOD = 250, 36


class NoBoardError(InputError):
    """The image is readable but shows no wood that can be inspected."""


@dataclass(frozen=True)
class Outline:
    """For each column of the picture: whether it shows wood, and the rows where that begins and ends."""

    wood: NDArray[np.bool_]
    top_px: Floats
    bottom_px: Floats


def find_outline(pixels: Pixels, mm_per_px: float) -> Outline:
    sample = _sampled(pixels)
    height, length = pixels.shape[:2]
    for belt in _border_colours(sample):
        if outline := _outline_against(belt, pixels, sample, mm_per_px):
            return outline
    _require_wood(sample)
    lit = pixels[:: max(1, height // 16)].max(2)
    wood = (np.median(lit, 0) > 0.25 * np.median(lit)) & ~_blown_out(pixels[:: max(1, height // 16)])
    if not wood.any():
        raise NoBoardError("Unusable image: it is blown out to white.")
    return Outline(wood, np.zeros(length), np.full(length, float(height)))


def _sampled(pixels: Pixels) -> Pixels:
    return cv2.blur(np.ascontiguousarray(pixels[:, ::STEP_PX]), (1, 3))


def _warmth(bgr: NDArray[np.floating]) -> float:
    """Wood is redder than it is blue; belts are grey, black, blue or green."""
    return float((bgr[2] - bgr[0]) / (bgr[2] + bgr[0] + 10))


def _could_be_wood(bgr: Floats) -> bool:
    return bool(bgr.max() > _DARKEST_WOOD and _warmth(bgr) > -0.08)


def _colour(pixels: Pixels) -> Floats:
    flat = pixels.reshape(-1, 3)
    return np.median(flat[:: max(1, len(flat) // 500) | 1], 0)


def _border_colours(sample: Pixels) -> list[Floats]:
    """The colours that could be the belt's: beside the board first, darker first, then beyond its ends."""
    pairs = ((sample[:2], sample[-2:]), (sample[:, :1], sample[:, -1:]))
    return [colour for pair in pairs for colour in sorted(map(_colour, pair), key=max)]


def _distance(pixels: Pixels, belt: Floats, by_warmth: bool = False) -> Pixels:
    if by_warmth:
        return cv2.transform(pixels, np.array([[-1, 0, 1, belt[0] - belt[2]]]))
    return cv2.transform(cv2.absdiff(pixels, np.append(belt, 0)), np.full((1, 3), 1 / 3))


def _blown_out(rows: Pixels) -> NDArray[np.bool_]:
    return rows.min(0).min(1) >= _WHITE  # down the columns first, which NumPy does many times faster


def _lit(rows: Pixels) -> NDArray[np.bool_]:
    """Columns that are all white or all black say nothing."""
    return ~_blown_out(rows) & (rows.max(0).max(1) > 8)


def _outline_against(belt: Floats, pixels: Pixels, sample: Pixels, mm_per_px: float) -> Outline | None:
    """The board, if `belt` is a belt's colour and something board-like stands out from it."""
    distance = _distance(sample, belt)
    lit = _lit(sample)
    if not lit.any():
        return None
    split, _ = cv2.threshold(distance[:, lit], 0, 255, cv2.THRESH_OTSU)
    unlike = (distance[::3] > split) & lit
    if not unlike.any():
        return None
    wood = _colour(sample[::3][unlike])
    dark_belt = belt.max() < 0.45 * wood.max()
    if not _could_be_wood(wood) or (not dark_belt and _warmth(belt) > 0.07):
        return None
    # Some of the wood is as bright as a pale belt, but none of it is as cool.
    by_warmth = not dark_belt and _warmth(wood) > _warmth(belt) + 0.06
    distance = _distance(sample, belt, by_warmth) if by_warmth else distance
    contrast = float(np.median(distance[::3][unlike]))
    if contrast < 14:
        return None
    threshold = (0.3 if dark_belt or by_warmth else 0.4) * contrast
    mask = _large_regions(distance > threshold, mm_per_px)
    top, bottom = mask.argmax(0), len(mask) - mask[::-1].argmax(0)
    found = mask.any(0) & lit
    if not found.any():
        return None
    widths = (bottom - top)[found]
    width = np.median(widths)
    if width * mm_per_px < MIN_WIDTH_MM or mask[:, found].sum() < 0.7 * widths.sum():
        return None
    # Pale, cool areas also occur on over-exposed wood, so a pale belt must meet the board in straight, sharp edges.
    if not dark_belt and not _has_sawn_edges(distance[:, found], top[found], bottom[found], contrast, mm_per_px):
        return None
    found &= bottom - top > 0.5 * width
    columns, traced = np.arange(pixels.shape[1]), np.flatnonzero(found) * STEP_PX
    top_px, bottom_px = np.interp(columns, traced, top[found]), np.interp(columns, traced, bottom[found])
    rows = pixels[(top_px + np.linspace(0.1, 0.9, 12)[:, None] * (bottom_px - top_px)).astype(int), columns]
    wood_columns = ((_distance(rows, belt, by_warmth) > threshold).mean(0) > 0.4) & _lit(rows)
    near_traced = np.convolve(np.repeat(found, STEP_PX), np.ones(2 * STEP_PX + 1))[STEP_PX:][: len(columns)] > 0
    wood_columns &= near_traced
    return Outline(wood_columns, top_px, bottom_px) if wood_columns.any() else None


def _large_regions(mask: NDArray[np.bool_], mm_per_px: float) -> NDArray[np.bool_]:
    """Drops dust, chips and rails, and closes cracks."""
    kernel = np.ones((round(3 / mm_per_px) | 1, 1), np.uint8)
    solid = cv2.morphologyEx(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, kernel), cv2.MORPH_CLOSE, kernel)
    _, regions, stats, _ = cv2.connectedComponentsWithStats(solid)
    thickness = stats[:, cv2.CC_STAT_AREA] / np.maximum(stats[:, cv2.CC_STAT_WIDTH], 1)
    thickness[0] = 0  # the background
    return (thickness > 0.25 * thickness.max())[regions]


def _has_sawn_edges(
    distance: Pixels, top: NDArray[np.intp], bottom: NDArray[np.intp], contrast: float, mm_per_px: float
) -> bool:
    height, count = distance.shape
    columns = np.arange(count)
    steps = [
        np.median(
            distance[inside.clip(0, height - 1), columns].astype(int) - distance[outside.clip(0, height - 1), columns]
        )
        for inside, outside in ((top + 3, top - 3), (bottom - 4, bottom + 2))
    ]
    spread_mm = np.ptp(np.percentile(bottom - top, [25, 75])) * mm_per_px
    beside = np.r_[distance[: max(0, top.min() - 3)].ravel(), distance[bottom.max() + 3 :].ravel()]
    plain_belt = len(beside) == 0 or np.percentile(beside, 75) < 0.25 * contrast
    return bool(plain_belt and count * STEP_PX * mm_per_px > 40 and spread_mm < 4 and max(steps) > 0.45 * contrast)


def _require_wood(sample: Pixels) -> None:
    """With no belt in view, the picture is all wood or none of it is."""
    colour = _colour(sample)
    if colour.max() < 6:
        raise NoBoardError("Unusable image: it is black.")
    if _could_be_wood(colour) and (_has_grain(sample) if _shows_grain(sample) else _warmth(colour) > 0.08):
        return
    if colour.max() >= _WHITE:
        raise NoBoardError("Unusable image: it is blown out to white.")
    raise NoBoardError("No board found: the image shows only the belt.")


def is_blank(pixels: Pixels) -> bool:
    """Whether a frame has neither an edge nor grain, as when a flash fails or the sensor is dazzled."""
    profile = cv2.resize(pixels, (1, len(pixels)), interpolation=cv2.INTER_AREA)[:, 0].astype(int)
    if np.abs(profile[6:] - profile[:-6]).max(initial=0) > 12:
        return False
    sample = _sampled(pixels)
    return not _has_grain(sample) if _shows_grain(sample) else bool(sample.std((0, 1)).max() < 0.5)


def _shows_grain(sample: Pixels) -> bool:
    """Whether it is large enough that grain would show."""
    return min(sample.shape[:2]) >= 16


def _has_grain(sample: Pixels) -> bool:
    """What tells wood from a belt of its colour: its pattern carries on further along the board than across it."""
    pattern = sample[..., 0].astype(np.float32)
    pattern -= pattern.mean(1, keepdims=True)  # a line camera draws dead straight streaks on an empty belt too
    pattern -= cv2.blur(pattern, (1, 9))
    along, across = (pattern[:, 1:] * pattern[:, :-1]).mean(), (pattern[STEP_PX:] * pattern[:-STEP_PX]).mean()
    power = (pattern**2).mean()
    return bool(power > 0.5 and along > 0.12 * power and along > across)
