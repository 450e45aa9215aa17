"""Turns and resamples frames once, so that the board runs along x in square pixels of the model's size."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.errors import InputError
from detection.imaging.decode import Header, Pixels, decode, read_header
from detection.imaging.scale import Scale

MAX_LENGTH_MM, MAX_WIDTH_MM = 20_000, 2_000


@dataclass(frozen=True)
class Frame:
    """One image, resampled: rows run across the board, columns along it. Still BGR, at its own bit depth."""

    pixels: NDArray[np.uint8 | np.uint16]
    header: Header


def check_extent(length_mm: float, width_mm: float) -> None:
    if length_mm > MAX_LENGTH_MM or width_mm > MAX_WIDTH_MM:
        raise InputError(
            f"At this scale the scan covers {length_mm / 1000:.1f} m by {width_mm / 1000:.1f} m; the limit is "
            f"{MAX_LENGTH_MM // 1000} m by {MAX_WIDTH_MM // 1000} m. Check the scale and the length axis."
        )


def resample(data: bytes, scale: Scale, mm_per_px: float) -> Frame:
    header = read_header(data)
    width_mm, height_mm = header.width_px * scale.x, header.height_px * scale.y
    check_extent(*((width_mm, height_mm) if scale.length_axis == "x" else (height_mm, width_mm)))
    # Defects are thin across the board, so full detail is kept there; along it, 0.7 mm shows everything.
    pixels = decode(data, min(mm_per_px / scale.across, 1.5 * mm_per_px / scale.along))
    size = (max(1, round(width_mm / mm_per_px)), max(1, round(height_mm / mm_per_px)))
    pixels = _resize(pixels, size)
    return Frame(cv2.transpose(pixels) if scale.length_axis == "y" else pixels, header)


def _resize(pixels: NDArray[np.uint8 | np.uint16], size: tuple[int, int]) -> NDArray[np.uint8 | np.uint16]:
    """Averages the axes that shrink, so that no thin crack falls between samples, and interpolates the others."""
    height, width = pixels.shape[:2]
    shrunk = (min(width, size[0]), min(height, size[1]))
    if shrunk != (width, height):
        pixels = cv2.resize(pixels, shrunk, interpolation=cv2.INTER_AREA)
    return pixels if shrunk == size else cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)


def to_8_bit(frames: Sequence[Frame]) -> list[Pixels]:
    """The frames of one side. 16-bit files often hold 10 or 12 bits, so one depth is chosen for them all."""
    peak = max((int(frame.pixels.max()) for frame in frames if frame.pixels.dtype == np.uint16), default=0)
    bits = next(bits for bits in (10, 12, 14, 16) if peak < 2**bits)
    return [
        frame.pixels if frame.pixels.dtype == np.uint8 else cv2.convertScaleAbs(frame.pixels, alpha=255 / (2**bits - 1))
        for frame in frames
    ]
