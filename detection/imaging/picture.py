"""Pictures for people to look at."""

from collections.abc import Sequence

import cv2

from detection.imaging.decode import Pixels, read_header
from detection.imaging.layout import Layout, straighten
from detection.imaging.resample import Source, load_image, load_side
from detection.imaging.scale import Scale

_FINEST_MM_PER_PX = 0.25
_MAX_LENGTH_PX, _MAX_PIXELS = 16_000, 16_000_000  # what a phone's browser can still draw
_THUMBNAIL_PX = 480


def jpeg(pixels: Pixels, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def is_flipped(scale: Scale) -> bool:
    """Swapping an image's axes, or its ends, mirrors it. The picture is flipped back, to look like the real board."""
    return (scale.length_axis == "y") != scale.optics.backwards


def side_picture(
    sources: Sequence[Source | None], scale: Scale, layout: Layout, finest_mm_per_px: float = _FINEST_MM_PER_PX
) -> bytes:
    """A JPEG of exactly the wood, in true proportion, with its leading end on the left."""
    mm_per_px = max(
        finest_mm_per_px,
        min(scale.x, scale.y),
        layout.length_mm / _MAX_LENGTH_PX,
        (layout.length_mm * layout.width_mm / _MAX_PIXELS) ** 0.5,
    )
    pixels = straighten(load_side(sources, scale, mm_per_px)[0], layout, mm_per_px)
    return jpeg(pixels[::-1] if is_flipped(scale) else pixels)


def heat_picture(pixels: Pixels, heat: Pixels, scale: Scale) -> bytes:
    """A JPEG of wood in grey, lit where `heat` is high. The colours also rise in brightness, for any reader."""
    grey = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    colours = cv2.applyColorMap(cv2.convertScaleAbs(heat, alpha=255), cv2.COLORMAP_INFERNO)
    blend = cv2.addWeighted(grey, 0.45, colours, 0.65, 0)
    return jpeg(blend[::-1] if is_flipped(scale) else blend)


def thumbnail(data: bytes) -> bytes:
    """A small JPEG of any image, as its pixels are."""
    header = read_header(data)
    shrink = max(1, max(header.width_px, header.height_px) / _THUMBNAIL_PX)
    # The scale is not known yet; a tiny one keeps any image within the size limits.
    return jpeg(load_image(data, Scale(0.005, 0.005, "x"), 0.005 * shrink).pixels)
