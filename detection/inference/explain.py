"""Shows which wood a model takes as evidence for one defect. This needs gradients, so it always runs on torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detection.classes import describe
from detection.errors import InputError
from detection.geometry import Defects, bhattacharyya
from detection.imaging.decode import Pixels
from detection.imaging.layout import Layout
from detection.imaging.resample import Source, load_side
from detection.imaging.scale import Scale
from detection.inference.detector import laid_out
from detection.inference.view import View
from detection.model_file import Model
from detection.networks.grad_cam import grad_cam
from detection.networks.runnable import Runnable

SHOWN_MM = 170  # along the board, and alike for every model so that two can be compared
_ANCHORS = 5
_NEAR = 1.5  # the Bhattacharyya distance within which a box is the model's reading of this defect


@dataclass(frozen=True)
class Explanation:
    """A piece of the board in its own frame, as wide as the wood, with a heat from 0 to 1 for each pixel."""

    pixels: Pixels
    heat: NDArray[np.float32]
    from_mm: float
    mm_per_px: float
    confidence: float


def explain(
    model: Model, sources: Sequence[Source | None], scale: Scale, layout: Layout, defect: Defects
) -> Explanation:
    """`defect` has one row. Any model may have found it, and this one need not agree."""
    card, name, mm_per_px = model.card, str(defect.classes[0]), model.card.mm_per_px
    classes = np.flatnonzero([name == known for known in card.classes] if name in card.classes else card.knots)
    if name not in card.classes and not (describe(name).knot and len(classes)):
        raise InputError(f"This model does not look for {describe(name).label}.")

    pixels, margin_mm = laid_out(load_side(sources, scale, mm_per_px)[0], layout, mm_per_px)
    from_mm = np.clip(defect.centre_mm[0, 0] - SHOWN_MM / 2, 0, max(0, layout.length_mm - SHOWN_MM))
    start = round(from_mm / mm_per_px)
    window = pixels[:, start : start + round(SHOWN_MM / mm_per_px)]
    target = defect.moved((defect.corners_mm + np.array([-start * mm_per_px, margin_mm])) / mm_per_px).boxes_mm
    target[:, 2:4] = target[:, 2:4].clip(1, max(window.shape))  # of a longer defect, the middle is shown
    view = View(card)

    def choose(output: NDArray[np.float32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        rows = view.rows_in_window(output, window)
        distance = bhattacharyya(target, rows[[0, 1, 2, 3, -1]].T.astype(float))[0]
        near = np.flatnonzero(distance <= max(_NEAR, np.sort(distance)[:_ANCHORS][-1]))
        scores = rows[4 + classes][:, near]
        kinds, at = np.unravel_index(np.argsort(-scores, axis=None)[:_ANCHORS], scores.shape)
        return classes[kinds], near[at]

    network = Runnable(card.architecture, len(card.classes), model.weights)
    heat, confidence = grad_cam(network, view.network_input(window), choose)
    margin = round(margin_mm / mm_per_px)
    wood = slice(margin, len(window) - margin)
    return Explanation(window[wood], view.map_in_window(heat, window)[wood], start * mm_per_px, mm_per_px, confidence)
