"""A loaded model: pictures in, defects in millimetres out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from detection.errors import InputError
from detection.geometry import Defects
from detection.imaging.decode import Pixels
from detection.imaging.layout import Layout, measure, straighten
from detection.imaging.resample import Frame, Source, load_side
from detection.imaging.scale import Scale
from detection.inference.backends import Backend, choose_device, load_backend
from detection.inference.link import link_pieces
from detection.inference.suppress import suppress
from detection.inference.view import View
from detection.inference.windows import STRIDE_PX, scan
from detection.model_file import Card, Model, read_model
from detection.sides import InspectedSide

_VOTING_FLOOR = 0.05  # weaker boxes than any threshold still vote on a defect's shape
_MARGIN_PX = 6  # the least belt shown beside the board, so that the network sees its edges


def laid_out(frames: Sequence[Frame | None], layout: Layout, mm_per_px: float) -> tuple[Pixels, float]:
    """The straightened board as a network sees it, and how many millimetres of belt lie on each side of it."""
    rows = round(layout.width_mm / mm_per_px)
    margin_px = _MARGIN_PX + -(rows + 2 * _MARGIN_PX) % STRIDE_PX // 2
    pixels = straighten(frames, layout, mm_per_px, margin_px)
    return pixels, (len(pixels) * mm_per_px - layout.width_mm) / 2


@dataclass(frozen=True)
class Detector:
    card: Card
    backend: Backend
    device: str = "cpu"

    @classmethod
    def load(cls, path: Path) -> "Detector":
        return cls.of(read_model(path))

    @classmethod
    def of(cls, model: Model) -> "Detector":
        device = choose_device()
        return cls(model.card, load_backend(model, device), device)

    def in_frame(self, frame: Frame, min_confidence: float | None = None) -> Defects:
        """The defects of one image, measured from its corner."""
        rows, columns = frame.pixels.shape[:2]
        return self._find(frame.pixels, (frame.length_mm / columns, frame.width_mm / rows), min_confidence)

    def on_side(
        self, sources: Sequence[Source | None], scale: Scale, min_confidence: float | None = None
    ) -> InspectedSide:
        """Joins consecutive frames before looking, so that a seam cannot cut a defect in two."""
        mm_per_px = self.card.mm_per_px
        frames, problems = load_side(sources, scale, mm_per_px)
        if not any(frames):
            raise InputError(next(iter(problems.values()), "The side has no frames."))
        layout = measure(frames, mm_per_px)
        pixels, margin_mm = laid_out(frames, layout, mm_per_px)
        found = self._find(pixels, (mm_per_px, mm_per_px), min_confidence)
        found = found.moved(found.corners_mm - [0, margin_mm])
        x, y = found.centre_mm.T
        on_wood = (x > -2) & (x < layout.length_mm + 2) & (y > -2) & (y < layout.width_mm + 2)
        return InspectedSide(layout, found[on_wood], problems)

    def _find(self, pixels: Pixels, mm_per_px: tuple[float, float], min_confidence: float | None) -> Defects:
        floor = _VOTING_FLOOR if min_confidence is None else min(max(min_confidence, 1e-4), _VOTING_FLOOR)
        found = suppress(scan(View(self.card).around(self.backend), pixels, floor, self.card.knots), self.card)
        found = found.moved(found.corners_mm * mm_per_px)
        # Only sure pieces are linked, or asking for faint ones would lengthen the defects that were already there.
        sure = found.are_sure(self.card.thresholds)
        kept = link_pieces(found[sure])
        if min_confidence is not None:
            kept = Defects.joined([kept, found[~sure]])
            kept = kept[kept.confidence >= min_confidence]
        return kept[np.argsort(kept.centre_mm[:, 0], kind="stable")]
