import math

import pytest

from detection.board import SIDES, Board
from detection.geometry import Defects, box_corners
from detection.grading import PRESETS, load_rules


@pytest.fixture(scope="session")
def presets():
    return {name: load_rules(name) for name in PRESETS}


@pytest.fixture(scope="session")
def make_board():
    """Builds a 4800 × 150 × 30 mm board whose sides are clear unless given, and absent if given as None.

    A defect is (class, centre x, length, width), then optionally its centre y, its angle in degrees and its confidence.
    """

    def box(_name, x_mm, length_mm, width_mm, y_mm=75, angle_deg=0):
        return x_mm, y_mm, length_mm, width_mm, math.radians(angle_deg)

    def make(**given):
        rows = {side: given.pop(side, []) for side in SIDES}
        sides = {
            side: Defects.of(
                [defect[0] for defect in defects],
                box_corners([box(*defect[:6]) for defect in defects]),
                [(*defect[6:], 1)[0] for defect in defects],
            )
            for side, defects in rows.items()
            if defects is not None
        }
        return Board(**{"id": "B1", "length_mm": 4800, "width_mm": 150, "thickness_mm": 30, "sides": sides} | given)

    return make
