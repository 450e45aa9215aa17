"""A generated scan of one side, and the files that a camera would make of it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.geometry import Defects
from detection.imaging.decode import Pixels
from detection.imaging.scale import Scale

_JPEG_QUALITY = 88
_MIN_FRAME_PX = 16


@dataclass(frozen=True, eq=False)
class GeneratedBoard:
    pixels: Pixels  # BGR, length along y, with belt all round
    scale: Scale
    length_mm: float
    width_mm: float
    defects: Defects  # x from the wood's top end in the image, y from its left edge
    origin_mm: tuple[float, float]  # that corner in the image: along, across

    def outlines(self) -> NDArray[np.float64]:
        """Each defect's corners as shares of the image's width and height, as labels have them."""
        corners_px = (self.defects.corners_mm + self.origin_mm)[..., ::-1] / [self.scale.x, self.scale.y]
        return np.asarray(corners_px / self.pixels.shape[1::-1])

    def jpeg(self) -> bytes:
        return _encoded(self.pixels)

    def frames(self, length_mm: float = 300) -> list[bytes]:
        """Consecutive JPEG frames. The last holds what is left, and takes in a remainder too thin to be a picture."""
        rows = round(length_mm / self.scale.along)
        if rows < _MIN_FRAME_PX:
            raise ValueError(f"A frame must be at least {_MIN_FRAME_PX * self.scale.along:g} mm long.")
        starts = range(0, len(self.pixels) - _MIN_FRAME_PX + 1, rows)
        return [_encoded(self.pixels[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _encoded(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
