"""Bytes to upright RGB pixels. Pillow reads the header, so that limits are checked before OpenCV decodes."""

import io
import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import IO, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from detection.errors import InputError
from detection.imaging.uncompressed import as_file, shrunk_in_place

Pixels = NDArray[Any]  # bytes, but OpenCV's annotations keep no element type

FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm", ".pnm"}
)
MAX_PIXELS = 300_000_000
MAX_BYTES = 2**30
LARGE_BYTES = 2**25  # from here on, it pays to read the header first
_SHRINK = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}
# Spares a full-size copy, and leaves grey as grey. Beyond a half, OpenCV would skip pixels instead of averaging.
_HALVED = cv2.IMREAD_REDUCED_GRAYSCALE_2 | cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH
_DEMOSAIC = {
    "RG": cv2.COLOR_BayerRGGB2BGR,
    "GR": cv2.COLOR_BayerGRBG2BGR,
    "GB": cv2.COLOR_BayerGBRG2BGR,
    "BG": cv2.COLOR_BayerBGGR2BGR,
}
_CUT_SHORT = "The image is cut short or damaged."
_JPEG_DATA, _JPEG_END, _PNG_END = b"\xff\xda", b"\xff\xd9", b"IEND\xaeB`\x82"
_LARGE_PIXELS = 40_000_000
_one_large_image = threading.Lock()

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a line-scan strip; MAX_PIXELS takes its place
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class DamagedImageError(InputError):
    """What an image that has arrived only in part also looks like."""


@dataclass(frozen=True)
class Header:
    """The size of an image as displayed, after its EXIF orientation."""

    width_px: int
    height_px: int
    format: str

    @property
    def is_large(self) -> bool:
        return self.width_px * self.height_px > _LARGE_PIXELS


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 2**20} MB.")


def read_image(file: IO[bytes]) -> bytes:
    """A file's bytes. One that is past a limit, or is no image, is refused before it is in memory."""
    size = file.seek(0, io.SEEK_END)
    check_size(size)
    if size > LARGE_BYTES:
        header_of(file)
    file.seek(0)
    return file.read()


def read_header(data: bytes) -> Header:
    if not data:
        raise DamagedImageError("The file is empty.")
    return header_of(as_file(data))


def header_of(file: IO[bytes]) -> Header:
    try:
        with Image.open(file, formats=FORMATS) as image:
            (width, height), format = image.size, image.format or ""
            # The base method: PNG's override decodes every pixel in search of EXIF data.
            turned = format != "TIFF" and Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    except (OSError, ValueError, SyntaxError, ImportError) as error:  # once loaded, Ultralytics looks for a HEIF reader
        raise DamagedImageError("The file is not a readable JPEG, PNG, BMP, TIFF, WebP or PPM image.") from error
    if width * height > MAX_PIXELS:
        raise InputError(f"The image is {width} × {height} pixels; the limit is {MAX_PIXELS // 10**6} million.")
    return Header(height, width, format) if turned else Header(width, height, format)


def memory_for(header: Header) -> AbstractContextManager[object]:
    """Hold this while an image is decoded at full size, so that only one large one is in memory at a time."""
    return _one_large_image if header.is_large else nullcontext()


def decode(data: bytes, may_shrink_by: float = 1) -> NDArray[Any]:
    """BGR pixels at the file's own bit depth. They come out up to `may_shrink_by` times smaller, for less work."""
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH
    if _is_jpeg(data):
        flags = next((flag for factor, flag in _SHRINK.items() if factor <= may_shrink_by), flags)
    elif may_shrink_by >= 2 and read_header(data).is_large:
        pixels = shrunk_in_place(data, int(may_shrink_by))
        pixels = _decoded(data, _HALVED) if pixels is None else pixels
        return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR) if pixels.ndim == 2 else pixels
    return _decoded(data, flags)


def demosaic(data: bytes, pattern: str) -> NDArray[Any]:
    """BGR pixels from a Bayer sensor's raw values, which must stay at full size until they have their colours."""
    pixels = _decoded(data, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH)
    if pixels.ndim == 3:
        if np.ptp(pixels[::15, ::15], axis=2).any():  # the camera's software has done it already
            return pixels
        pixels = cv2.extractChannel(pixels, 0)
    return cv2.cvtColor(pixels, _DEMOSAIC[pattern])


def _is_jpeg(data: bytes) -> bool:
    return data.startswith(b"\xff\xd8")


def _decoded(data: bytes, flags: int) -> NDArray[Any]:
    try:
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        pixels = None
    # A JPEG that was closed early still decodes, with mid-grey for the rows that it lacks.
    if pixels is None or (_is_jpeg(data) and (pixels[-1] == 128).all() and (pixels[0] != 128).any()):
        raise DamagedImageError(_CUT_SHORT)
    if pixels.dtype not in (np.uint8, np.uint16):
        raise InputError(f"The image holds {pixels.dtype} samples. Save it with 8 or 16 bits per channel.")
    return pixels


def check_image(data: bytes) -> Header:
    """Refuses what cannot be inspected. A JPEG or PNG that has its end marker is not decoded twice to prove it."""
    header = read_header(data)
    if not data.endswith((_JPEG_END, _PNG_END)):
        if _is_jpeg(data) and ends_in_zeros(data) and data.rfind(_JPEG_END) < data.rfind(_JPEG_DATA):
            raise DamagedImageError(_CUT_SHORT)  # zeros decode as if they were picture
        with memory_for(header):
            decode(data, may_shrink_by=min(8, header.width_px, header.height_px))
    return header


def ends_in_zeros(data: bytes) -> bool:
    """As a file does that was given its full size before it was written."""
    return data.endswith(bytes(512))
