"""From a seed to a scanned side."""

import numpy as np

from detection.geometry import Defects
from detection.synthetic.belt import lay_on_belt
from detection.synthetic.board import GeneratedBoard
from detection.synthetic.canvas import SCALE
from detection.synthetic.grain import paint_grain
from detection.synthetic.knots import paint_knot
from detection.synthetic.log import grow_log
from detection.synthetic.placement import place_defects
from detection.synthetic.streaks import paint_streak
from detection.synthetic.wood import Wood

_USUAL_WOOD = Wood()


def generate(seed: int, wood: Wood = _USUAL_WOOD, extra: Defects | None = None) -> GeneratedBoard:
    """The same arguments give the same board. `extra` defects are painted where they are given, and labelled last."""
    # Separate streams, so that adding a knot changes neither the grain elsewhere nor the board's place on the belt.
    log_rng, place_rng, grain_rng, paint_rng, belt_rng = np.random.default_rng(seed).spawn(5)
    extra = extra or Defects.of()
    log = grow_log(log_rng, wood, extra)
    defects = place_defects(place_rng, wood, log, extra)
    shape = round(wood.length_mm / SCALE.along), round(wood.width_mm / SCALE.across)
    face = paint_grain(grain_rng, shape, log, defects.boxes_mm[defects.is_knot])
    for name, is_knot, box_mm in zip(defects.classes.tolist(), defects.is_knot, defects.boxes_mm, strict=True):
        (paint_knot if is_knot else paint_streak)(paint_rng, face, name, box_mm)
    pixels, origin_mm = lay_on_belt(belt_rng, face)
    return GeneratedBoard(pixels, SCALE, wood.length_mm, wood.width_mm, defects, origin_mm)
