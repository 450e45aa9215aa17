"""Draws the heat maps that people ask for on board pages."""

import logging
from typing import Any

from detection.errors import InputError
from detection.geometry import Defects
from detection.imaging.layout import Layout
from detection.imaging.picture import heat_picture
from webapp.heatmaps import requests
from webapp.heatmaps.models import HeatMap
from workers.detectors import model_of

log = logging.getLogger(__name__)


def draw_next_heat_map() -> bool:
    """Whether one was waiting."""
    heat_map = requests.claim()
    if heat_map is None:
        return False
    try:
        requests.answer(heat_map, **_draw(heat_map))
    except InputError as error:
        requests.answer(heat_map, problem=str(error))
    except Exception as error:
        log.exception("Could not draw heat map %s.", heat_map.pk)
        requests.answer(heat_map, problem=f"It could not be drawn ({type(error).__name__}). The worker's log says why.")
    return True


def _draw(heat_map: HeatMap) -> dict[str, Any]:
    from detection.inference.explain import explain  # imports torch, which a CPU worker otherwise never needs

    defect, side, version = heat_map.defect, heat_map.defect.side, heat_map.model_version
    assert side.scale, "a side with defects has been measured"
    model = model_of(version)
    shape = Defects.of([defect.defect_class], [defect.corners_mm])
    seen = explain(model, side.sources(), side.scale, Layout.model_validate(side.layout), shape)
    return {
        "jpeg": heat_picture(seen.pixels, seen.heat, side.scale),
        "from_mm": round(seen.from_mm, 1),
        "length_mm": round(seen.pixels.shape[1] * seen.mm_per_px, 1),
        "confidence": seen.confidence,
    }
