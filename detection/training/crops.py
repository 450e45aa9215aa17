"""Training examples: strips of board at the model's scale, most of them around a defect."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import shapely
import torch
from numpy.typing import NDArray
from torch.utils.data import Dataset

from detection.classes import describe
from detection.errors import InputError
from detection.imaging.decode import Pixels
from detection.imaging.layout import BELT_BGR
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale
from detection.labels.sample import Sample
from detection.networks.architectures import find_architecture
from detection.training.augment import relight, repaint_belt
from detection.training.recipe import Recipe

_SHARE_ANYWHERE = 0.3
_ENLARGED_FROM_MM, _ENLARGED_TO_MM, _MOST_ZOOM = 14, (35, 85), 4


class Crops(Dataset[dict[str, Any]]):
    """An epoch is as many crops as there are images. Crop `index` of an epoch is the same in every run."""

    def __init__(self, samples: Sequence[Sample], classes: Sequence[str], scale: Scale, recipe: Recipe) -> None:
        self.samples, self.classes, self.scale, self.recipe = samples, list(classes), scale, recipe
        self.size_px, self.oriented = np.array(recipe.crop_px), find_architecture(recipe.architecture).oriented
        self.epoch = 0
        self.defects = [(sample, at) for sample in samples for at in range(len(sample.classes))]
        counts = Counter(sample.classes[at] for sample, at in self.defects)
        self.odds = np.cumsum([counts[sample.classes[at]] ** -0.35 for sample, at in self.defects])  # favours rare ones
        self.enlargeable = self._enlargeable() if recipe.enlarged_share else []

    def _enlargeable(self) -> list[tuple[Sample, int, float]]:
        """The knots that are large enough to stay sharp, with their sizes in millimetres."""
        knots = []
        for sample in self.samples:
            image_mm = np.multiply(sample.image_size_px(), (self.scale.x, self.scale.y))
            sizes_mm = [float(np.mean(np.ptp(outline, axis=0) * image_mm)) for outline in sample.outlines]
            knots += [
                (sample, at, mm)
                for at, mm in enumerate(sizes_mm)
                if describe(sample.classes[at]).knot and mm >= _ENLARGED_FROM_MM
            ]
        return knots

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng = np.random.default_rng([self.recipe.seed, self.epoch, index])
        sample, focus = self.samples[int(rng.integers(len(self.samples)))], None
        if self.defects and rng.random() > _SHARE_ANYWHERE:
            sample, focus = self.defects[np.searchsorted(self.odds, rng.random() * self.odds[-1])]
        zoom = np.exp(rng.uniform(-0.4, 0.28) + rng.normal(0, 0.07, 2)) if rng.random() < 0.6 else np.ones(2)
        if self.enlargeable and rng.random() < self.recipe.enlarged_share:
            sample, focus, size_mm = self.enlargeable[int(rng.integers(len(self.enlargeable)))]
            zoom = np.full(2, np.clip(rng.uniform(*_ENLARGED_TO_MM) / size_mm, 1, _MOST_ZOOM))
        pixels, outlines = self._load(sample, zoom)
        if rng.random() < 0.15:
            pixels = repaint_belt(pixels, rng)
        centre = None if focus is None else outlines[focus].mean(0)
        placement = _place(np.array(pixels.shape[1::-1]), self.size_px, centre, rng)
        # Outlines count from a pixel's corner, warpAffine from its centre.
        warp = np.c_[placement[:, :2], placement[:, 2] + placement[:, :2].sum(1) / 2 - 0.5]
        pixels = relight(cv2.warpAffine(pixels, warp, self.recipe.crop_px, borderValue=BELT_BGR), rng)
        rows = [
            (self.classes.index(name), *box)
            for name, outline in zip(sample.classes, outlines, strict=True)
            if (box := _visible_box(outline @ placement[:, :2].T + placement[:, 2], self.size_px, self.oriented))
        ]
        return {"img": cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), "rows": np.reshape(rows, (-1, 6))}

    def _load(self, sample: Sample, zoom: NDArray[np.float64]) -> tuple[Pixels, list[NDArray[np.float64]]]:
        """Zooms by misstating the scale, so that a zoomed crop is resampled once and is as sharp as a real scan."""
        data = sample.image.read_bytes()
        try:
            stated = Scale(self.scale.x * zoom[0], self.scale.y * zoom[1], self.scale.length_axis)
            pixels = load_image(data, stated, self.recipe.mm_per_px).pixels
        except InputError:  # zoomed, an image can pass the limits on scale or size
            pixels = load_image(data, self.scale, self.recipe.mm_per_px).pixels
        return pixels, [self.scale.along_first(outline) * pixels.shape[1::-1] for outline in sample.outlines]


def _place(
    size: NDArray[np.int64], crop_px: NDArray[np.int64], focus: NDArray[np.float64] | None, rng: np.random.Generator
) -> NDArray[np.float64]:
    """The (2, 3) map from image to crop: a whole-pixel shift, flips, and sometimes a slight turn."""
    slack = size - crop_px
    corner = rng.random(2) * slack if focus is None else focus - rng.uniform(0.05, 0.95, 2) * crop_px
    corner = corner.clip(np.minimum(slack, 0), np.maximum(slack, 0)).round()
    turn = np.radians(rng.normal(0, 3)) if rng.random() < 0.3 else 0.0
    linear = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * rng.choice([-1, 1], 2)
    return np.c_[linear, crop_px / 2 - linear @ (corner + crop_px / 2)]


def visible_part(outline: NDArray[np.float64], crop_px: NDArray[np.int64]) -> NDArray[np.float64] | None:
    """The points of an outline's hull inside a crop, unless too little of it shows to be recognised."""
    whole = shapely.MultiPoint(outline).convex_hull
    part = shapely.clip_by_rect(whole, 0, 0, *crop_px)
    if part.area == 0 or (part.area < 0.2 * whole.area and part.area < 60):
        return None
    return shapely.get_coordinates(part)


def _visible_box(outline: NDArray[np.float64], crop_px: NDArray[np.int64], oriented: bool) -> tuple[float, ...] | None:
    """Ultralytics' normalised centre, size and angle for the part of an outline inside the crop."""
    if (part := visible_part(outline, crop_px)) is None:
        return None
    points = part.astype(np.float32)
    upright = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0), 0.0
    centre, size, degrees = cv2.minAreaRect(points) if oriented else upright
    return (*(centre / crop_px), *(np.maximum(size, 1) / crop_px), np.radians(degrees))


def collate(crops: list[dict[str, Any]]) -> dict[str, torch.Tensor]:
    rows = torch.from_numpy(np.concatenate([crop["rows"] for crop in crops])).float()
    return {
        "img": torch.from_numpy(np.stack([crop["img"] for crop in crops])).permute(0, 3, 1, 2),
        "batch_idx": torch.cat([torch.full((len(crop["rows"]),), float(at)) for at, crop in enumerate(crops)]),
        "cls": rows[:, :1],
        "bboxes": rows[:, 1:],
    }
