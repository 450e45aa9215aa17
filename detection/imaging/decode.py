"""Bytes to upright RGB pixels. Pillow reads the header, so that limits are checked before OpenCV decodes."""

import io
import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from detection.errors import InputError

Pixels = NDArray[Any]  # bytes, but OpenCV's annotations keep no element type

FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm", ".pnm"}
)
MAX_PIXELS = 300_000_000
MAX_BYTES = 2**30
_SHRINK = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}
_LARGE_PIXELS = 40_000_000
_one_large_image = threading.Lock()

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a line-scan strip; MAX_PIXELS takes its place
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


@dataclass(frozen=True)
class Header:
    """The size of an image as displayed, after its EXIF orientation."""

    width_px: int
    height_px: int
    format: str


def read_header(data: bytes) -> Header:
    if not data:
        raise InputError("The file is empty.")
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            (width, height), format = image.size, image.format or ""
            # The base method: PNG's override decodes every pixel in search of EXIF data.
            turned = format != "TIFF" and Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    except (OSError, ValueError, SyntaxError, ImportError) as error:  # once loaded, Ultralytics looks for a HEIF reader
        raise InputError("The file is not a readable JPEG, PNG, BMP, TIFF, WebP or PPM image.") from error
    if width * height > MAX_PIXELS:
        raise InputError(f"The image is {width} × {height} pixels; the limit is {MAX_PIXELS // 10**6} million.")
    return Header(height, width, format) if turned else Header(width, height, format)


def memory_for(header: Header) -> AbstractContextManager[object]:
    """Hold this while an image is decoded at full size, so that only one large one is in memory at a time."""
    return _one_large_image if header.width_px * header.height_px > _LARGE_PIXELS else nullcontext()


def decode(data: bytes, may_shrink_by: float = 1) -> NDArray[Any]:
    """BGR pixels at the file's own bit depth. They come out up to `may_shrink_by` times smaller, for less work."""
    flags, is_jpeg = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH, data.startswith(b"\xff\xd8")
    if is_jpeg:
        flags = next((flag for factor, flag in _SHRINK.items() if factor <= may_shrink_by), flags)
    elif may_shrink_by >= 2:  # spares a full-size copy; beyond a half, OpenCV would skip pixels instead of averaging
        flags |= cv2.IMREAD_REDUCED_COLOR_2
    try:
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        pixels = None
    # A JPEG that was closed early still decodes, with mid-grey for the rows that it lacks.
    if pixels is None or (is_jpeg and (pixels[-1] == 128).all() and (pixels[0] != 128).any()):
        raise InputError("The image is cut short or damaged.")
    if pixels.dtype not in (np.uint8, np.uint16):
        raise InputError(f"The image holds {pixels.dtype} samples. Save it with 8 or 16 bits per channel.")
    return pixels


def check_image(data: bytes) -> Header:
    """Refuses what cannot be inspected. A JPEG or PNG that has its end marker is not decoded twice to prove it."""
    header = read_header(data)
    if not data.endswith((b"\xff\xd9", b"IEND\xaeB`\x82")):
        with memory_for(header):
            decode(data, may_shrink_by=min(8, header.width_px, header.height_px))
    return header
