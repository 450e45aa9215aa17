"""Resamples images from any camera to one model's scale, once, in pieces short enough to load for every crop."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale
from detection.inference.view import View
from detection.labels.sample import Sample
from detection.model_file import Card
from detection.training.crops import visible_part

_LONGEST_PX = 1024
_OVERLAP_PX = 128  # so that a knot is whole in one piece or the other


class Pieces:
    """Writes them into `folder`. All have the one `scale`."""

    def __init__(self, card: Card, folder: Path) -> None:
        self.scale = Scale(card.mm_per_px, card.mm_per_px, "x")
        self._view, self._folder, self._count = View(card), folder, 0

    def of(self, sample: Sample, scale: Scale, overlapping: bool) -> Iterator[Sample]:
        pixels = load_image(sample.image.read_bytes(), scale, self.scale.x).pixels
        width_px, length_px = pixels.shape[:2]
        outlines = [scale.along_first(outline) * (length_px, width_px) for outline in sample.outlines]
        overlap_px = _OVERLAP_PX if overlapping else 0
        count = max(1, math.ceil((length_px - overlap_px) / (_LONGEST_PX - overlap_px)))
        size_px = np.array([math.ceil((length_px - overlap_px) / count) + overlap_px, width_px])
        for start in np.linspace(0, length_px - size_px[0], count).round().astype(int):
            parts = [visible_part(outline - (start, 0), size_px) for outline in outlines]
            classes = [name for name, part in zip(sample.classes, parts, strict=True) if part is not None]
            shares = [part / size_px for part in parts if part is not None]
            yield self._written(pixels[:, start : start + size_px[0]], classes, shares)

    def as_network_sees(self, piece: Sample) -> Sample:
        """A converted network learns on in the pixels that it knows, which may be stretched or upright."""
        if self._view.plain:
            return piece
        pixels = self._view.resampled(load_image(piece.image.read_bytes(), self.scale, self.scale.x).pixels)
        return self._written(pixels, piece.classes, [self._view.scale.along_first(part) for part in piece.outlines])

    def _written(self, pixels: Pixels, classes: list[str], outlines: list[Floats]) -> Sample:
        self._count += 1
        path = self._folder / f"{self._count}.bmp"
        path.write_bytes(cv2.imencode(".bmp", pixels)[1].tobytes())
        return Sample(path, classes, outlines, size_px=(pixels.shape[1], pixels.shape[0]))
