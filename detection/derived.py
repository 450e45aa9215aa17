"""Edge and small knots, told from position and size for a model that has no such classes."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from detection.board import FACES, SideName
from detection.geometry import Defects

DERIVED_CLASSES = ("edge_knot", "small_knot")
EDGE_WITHIN_MM = 3
SMALL_UP_TO_MM = 10


def derive(
    defects: Defects, side: SideName, width_mm: float, model_classes: Collection[str]
) -> dict[str, NDArray[np.bool_]]:
    """For each derived class, which defects are of it too. They keep their own class, and are graded by that."""
    to_margin_mm = width_mm / 2 - np.abs(defects.centre_mm[:, 1] - width_mm / 2) - defects.extent_mm[:, 1] / 2
    tests = {
        "edge_knot": (to_margin_mm.round(1) <= EDGE_WITHIN_MM) & (side in FACES),
        "small_knot": ((defects.length_mm + defects.width_mm) / 2).round(1) <= SMALL_UP_TO_MM,
    }
    return {name: defects.is_knot & passed & (name not in model_classes) for name, passed in tests.items()}
