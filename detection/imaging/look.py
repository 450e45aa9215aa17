"""How bright and how sharp wood looks, so that a failing lamp or a dirty lens can be noticed."""

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from detection.imaging.decode import Pixels
from detection.imaging.outline import Outline

_COLUMNS, _ROWS, _COARSE_PX = 200, 64, 5
SMOOTH = 1 / _COARSE_PX  # the sharpness of a picture with no fine detail at all


class Look(BaseModel):
    brightness: float  # from 0 to 255
    sharpness: float  # fine detail against coarse, so that neither the light nor the wood's contrast changes it


def look_of(pixels: Pixels, outline: Outline, wood: NDArray[np.intp]) -> Look:
    """From a band along the middle of the columns that show wood. Detail is measured across the grain."""
    columns = wood[:: max(1, len(wood) // _COLUMNS)]
    top, bottom = outline.top_px[columns], outline.bottom_px[columns]
    reach = max(3, min(_ROWS, round(0.4 * np.median(bottom - top))))
    rows = ((top + bottom) // 2).astype(int) + np.arange(-reach, reach)[:, None]
    green = pixels[rows.clip(0, len(pixels) - 1), columns, 1].astype(np.float32)
    fine, coarse = (float(np.abs(green[step:] - green[:-step]).mean()) for step in (1, _COARSE_PX))
    return Look(brightness=round(float(green.mean()), 1), sharpness=round(fine / max(coarse, 0.01), 3))
