"""One class's detections in order of confidence, and the precision and recall along them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from detection.geometry import Floats
from detection.metrics.matching import Matches

FIGURES = ("precision", "recall", "ap50", "ap50_95")
_RECALLS = np.linspace(0, 1, 101)


class Ranking:
    def __init__(self, matches: Matches, name: str, threshold: float) -> None:
        self.rows = np.flatnonzero(matches.found.defects.classes == name)
        self.confidence = matches.found.defects.confidence[self.rows]
        self.hit = matches.label[self.rows] >= 0
        self.kept = int((self.confidence >= threshold).sum())
        self.image = matches.found.image[self.rows]
        self.label_image = matches.labels.image[matches.labels.defects.classes == name]
        self._hits_by_level = [np.flatnonzero(level) for level in self.hit.T]

    @property
    def instances(self) -> int:
        return len(self.label_image)

    def figures(self, times: NDArray[np.integer]) -> Floats:
        """The FIGURES, with each image counted `times[image]` times. One that does not exist is NaN."""
        weights, instances = times[self.image], times[self.label_image].sum()
        if not instances:
            return np.full(len(FIGURES), np.nan)
        shown = np.cumsum(weights)
        by_level = [_average_precision(np.cumsum(weights[at]), shown[at], instances) for at in self._hits_by_level]
        kept, right = weights[: self.kept].sum(), weights[: self.kept] @ self.hit[: self.kept, 0]
        return np.array([right / kept if kept else np.nan, right / instances, by_level[0], np.mean(by_level)])

    def at_thresholds(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """Precision, which is NaN where nothing is found, and recall."""
        kept = np.searchsorted(-self.confidence, -thresholds, "right")
        right = np.r_[0, np.cumsum(self.hit[:, 0])][kept]
        return right / np.where(kept, kept, np.nan), right / self.instances

    def best_threshold(self) -> float | None:
        """Where F2 peaks: a missed defect overgrades a board, so it counts for more than a false alarm."""
        f2 = 5 * np.cumsum(self.hit[:, 0]) / (np.arange(1, len(self.hit) + 1) + 4 * self.instances)
        return float(self.confidence[f2.argmax()]) if f2.any() else None


def _average_precision(right: NDArray[np.integer], shown: NDArray[np.integer], instances: int) -> float:
    """COCO's 101-point AP, from how many detections were right and how many were shown at each right one."""
    precision = np.maximum.accumulate(np.append(right / np.maximum(shown, 1), 0)[::-1])[::-1]
    return float(precision[np.searchsorted(right / instances, _RECALLS)].mean())


def rankings(matches: Matches, thresholds: Mapping[str, float]) -> dict[str, Ranking]:
    """For each class that has labels."""
    names = np.unique(matches.labels.defects.classes).tolist()
    return {name: Ranking(matches, name, thresholds.get(name, 1)) for name in names}
