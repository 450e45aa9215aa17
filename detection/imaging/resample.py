"""Turns and resamples frames once, so that the board runs along x in square pixels of the model's size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.errors import InputError
from detection.imaging.decode import Header, decode, demosaic, memory_for, read_header
from detection.imaging.overlap import covering
from detection.imaging.scale import Scale
from detection.threads import in_parallel

MAX_LENGTH_MM, MAX_WIDTH_MM = 20_000, 2_000
Source = Callable[[], bytes]  # frames are read one at a time, so a side's files are never all in memory


@dataclass(frozen=True)
class Frame:
    """One image, resampled. Rows run across the board and columns along it, in BGR."""

    pixels: NDArray[Any]
    header: Header
    length_mm: float
    width_mm: float
    advance_mm: float | None = None  # to the next frame, if that does not simply begin where this one ends


def check_extent(length_mm: float, width_mm: float) -> None:
    if length_mm > MAX_LENGTH_MM or width_mm > MAX_WIDTH_MM:
        size = f"{length_mm / 1000:.1f} m along" if length_mm > MAX_LENGTH_MM else f"{width_mm / 1000:.1f} m across"
        raise InputError(
            f"At this scale the scan covers {size} the board; the limit is {MAX_LENGTH_MM // 1000} m by "
            f"{MAX_WIDTH_MM // 1000} m. Check the scale and the length axis."
        )


def load_image(data: bytes, scale: Scale, mm_per_px: float) -> Frame:
    """An image that stands alone, in 8 bits."""
    frame = _resample(data, scale, mm_per_px)
    return _to_8_bit(frame, _bit_depth([frame]))


def load_side(
    sources: Sequence[Source | None], scale: Scale, mm_per_px: float
) -> tuple[list[Frame | None], dict[int, str]]:
    """A side's frames in 8 bits, None for each that is missing, unusable or not needed, and why by position."""
    problems: dict[int, str] = {}
    advance_mm = scale.optics.advance_mm

    def load(position: int) -> Frame | None:
        source = sources[position]
        try:
            return _resample(source(), scale, mm_per_px, along_too=bool(advance_mm)) if source else None
        except InputError as error:
            problems[position] = str(error)
            return None

    if advance_mm:
        frames = _overlapping(load, sources, abs(advance_mm))
    else:
        frames, length_mm = [], 0.0
        for frame in in_parallel(load, range(len(sources))):
            frames.append(frame and _on_grid(frame, length_mm, mm_per_px))
            length_mm += frame.length_mm if frame else 0
            check_extent(length_mm, 0)
    bits = _bit_depth([frame for frame in frames if frame])
    return [frame and _to_8_bit(frame, bits) for frame in frames], dict(sorted(problems.items()))


def _overlapping(
    load: Callable[[int], Frame | None], sources: Sequence[Source | None], advance_mm: float
) -> list[Frame | None]:
    """Only enough frames to cover the side. Its neighbours stand in for one that proves unusable."""
    check_extent((len(sources) - 1) * advance_mm, 0)
    usable = [position for position, source in enumerate(sources) if source]
    loaded: dict[int, Frame | None] = {}
    chosen = usable[:1]
    while wanted := [position for position in chosen if position not in loaded]:
        loaded |= zip(wanted, in_parallel(load, wanted), strict=True)
        usable = [position for position in usable if loaded.get(position, True)]
        first = loaded.get(usable[0]) if usable else None
        chosen = covering(usable, advance_mm, first.length_mm) if first else usable[:1]
    return [loaded[position] if position in chosen else None for position in range(len(sources))]


def _resample(data: bytes, scale: Scale, mm_per_px: float, along_too: bool = True) -> Frame:
    header, optics = read_header(data), scale.optics
    check_extent(*_extent_mm(header, scale))
    # Defects are thin across the board, so full detail is kept there; along it, a coarser pixel shows everything.
    may_shrink_by = min(mm_per_px / scale.across, 1.5 * mm_per_px / scale.along, header.width_px, header.height_px)
    with memory_for(header):
        pixels = demosaic(data, optics.bayer) if optics.bayer else decode(data, may_shrink_by)
        if (pixels.shape[1] - pixels.shape[0]) * (header.width_px - header.height_px) < 0:
            # The two libraries look for an orientation in different places, and the pixels have the last word.
            header = replace(header, width_px=header.height_px, height_px=header.width_px)
            check_extent(*_extent_mm(header, scale))
        size = [max(1, round(mm / mm_per_px)) for mm in (header.width_px * scale.x, header.height_px * scale.y)]
        if not along_too:
            along = "xy".index(scale.length_axis)
            size[along] = min(pixels.shape[1 - along], 4 * size[along])
        pixels = _resize(pixels, (size[0], size[1]))
    pixels = cv2.transpose(pixels) if scale.length_axis == "y" else pixels
    pixels = cv2.flip(pixels, 0) if optics.mirrored else pixels
    pixels = cv2.flip(pixels, 1) if optics.backwards else pixels
    return Frame(pixels, header, *_extent_mm(header, scale), abs(optics.advance_mm or 0) or None)


def _on_grid(frame: Frame, origin_mm: float, mm_per_px: float) -> Frame:
    """With the columns that it would have as part of one long image, so that other seams give the same picture."""
    first, last = round(origin_mm / mm_per_px), round((origin_mm + frame.length_mm) / mm_per_px)
    if first == last:
        return replace(frame, pixels=_resize(frame.pixels, (1, len(frame.pixels))))
    per_mm = frame.pixels.shape[1] / frame.length_mm
    box = max(1, round(per_mm * mm_per_px))
    pixels = cv2.blur(frame.pixels, (box, 1), borderType=cv2.BORDER_REPLICATE) if box > 1 else frame.pixels
    # The mean of an even number of columns lands half a column further on.
    start = ((first + 0.5) * mm_per_px - origin_mm) * per_mm - 0.5 * (box % 2)
    pixels = cv2.warpAffine(
        pixels,
        np.array([[per_mm * mm_per_px, 0, start], [0, 1, 0]]),
        (last - first, len(pixels)),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return replace(frame, pixels=pixels, length_mm=(last - first) * mm_per_px)


def _extent_mm(header: Header, scale: Scale) -> tuple[float, float]:
    """Along the board, and across it."""
    x_mm, y_mm = header.width_px * scale.x, header.height_px * scale.y
    return (x_mm, y_mm) if scale.length_axis == "x" else (y_mm, x_mm)


def _resize(pixels: NDArray[Any], size: tuple[int, int]) -> NDArray[Any]:
    """Averages the axes that shrink, so that no thin crack falls between samples, and interpolates the others."""
    height, width = pixels.shape[:2]
    shrunk = (min(width, size[0]), min(height, size[1]))
    if shrunk != (width, height):
        pixels = cv2.resize(pixels, shrunk, interpolation=cv2.INTER_AREA)
    return pixels if shrunk == size else cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)


def _bit_depth(frames: Sequence[Frame]) -> int:
    """16-bit files often hold 10 or 12 bits. One depth serves a whole side, so that a dark frame stays dark."""
    peak = max((int(frame.pixels.max()) for frame in frames if frame.pixels.dtype == np.uint16), default=0)
    return next(bits for bits in (8, 10, 12, 14, 16) if peak < 2**bits)


def _to_8_bit(frame: Frame, bits: int) -> Frame:
    if frame.pixels.dtype == np.uint8:
        return frame
    return replace(frame, pixels=cv2.convertScaleAbs(frame.pixels, alpha=255 / (2**bits - 1)))
