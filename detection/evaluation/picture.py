"""A labelled image for people to look at."""

from detection.imaging.decode import read_header
from detection.imaging.picture import jpeg
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale

_FINEST_MM_PER_PX, _MAX_SIDE_PX = 0.25, 12_000


def image_picture(data: bytes, scale: Scale) -> bytes:
    """A JPEG in true proportion, with the board along x, as the labels' millimetres have it."""
    header = read_header(data)
    longest_mm = max(header.width_px * scale.x, header.height_px * scale.y)
    pixels = load_image(data, scale, max(_FINEST_MM_PER_PX, longest_mm / _MAX_SIDE_PX)).pixels
    return jpeg(pixels)
