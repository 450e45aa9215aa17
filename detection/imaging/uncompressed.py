"""Shrinks an uncompressed image straight from its file's bytes. Decoding a strip would take gigabytes more."""

import io
from typing import IO, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

_TO_BGR = {"BGR": None, "RGB": cv2.COLOR_RGB2BGR, "L": cv2.COLOR_GRAY2BGR}


def as_file(data: bytes) -> IO[bytes]:
    """Given a bare BytesIO, Pillow would copy a whole TIFF to learn its length."""
    return io.BufferedReader(io.BytesIO(data))


def shrunk_in_place(data: bytes, factor: int) -> NDArray[Any] | None:
    """BGR pixels, or None unless the file holds upright rows of 8-bit grey or colour, all in one run."""
    with Image.open(as_file(data)) as image:
        (width, height), parts = image.size, image.tile
        if not parts or {part.codec_name for part in parts} != {"raw"}:
            return None
        if Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1) != 1:
            return None
    layout, start = parts[0].args, parts[0].offset
    channels, row_bytes, direction = layout if isinstance(layout, tuple) else (layout, 0, 1)
    if channels not in _TO_BGR:
        return None
    row_bytes = row_bytes or width * len(channels)
    for part in parts:
        left, top, right, _ = part.extents or (0, 0, width, height)
        if (left, right, part.offset) != (0, width, start + top * row_bytes):
            return None
    if len(data) < start + height * row_bytes:
        return None
    rows = np.frombuffer(data, np.uint8, height * row_bytes, start).reshape(height, row_bytes)
    whole = rows[:, : width * len(channels)].reshape(height, width, -1)
    pixels = cv2.resize(whole, (max(1, width // factor), max(1, height // factor)), interpolation=cv2.INTER_AREA)
    pixels = cv2.flip(pixels, 0) if direction < 0 else pixels
    return pixels if (conversion := _TO_BGR[channels]) is None else cv2.cvtColor(pixels, conversion)
