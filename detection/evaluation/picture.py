"""A labelled image for people to look at."""

import cv2

from detection.imaging.decode import read_header
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale

_FINEST_MM_PER_PX, _MAX_SIDE_PX = 0.25, 12_000


def image_picture(data: bytes, scale: Scale) -> bytes:
    """A JPEG in true proportion, with the board along x, as the labels' millimetres have it."""
    header = read_header(data)
    longest_mm = max(header.width_px * scale.x, header.height_px * scale.y)
    pixels = load_image(data, scale, max(_FINEST_MM_PER_PX, longest_mm / _MAX_SIDE_PX)).pixels
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
