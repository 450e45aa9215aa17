"""What became of each label and each detection at the model's thresholds: found, confused, missed or invented."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detection.metrics.matching import IOU_LEVELS, Matches, assign
from detection.metrics.overlap import Overlap, Rows
from detection.metrics.shapes import ShapeErrors, graded_size_mm, shape_errors

BACKGROUND = ""
SIZE_BINS_MM = (0, 10, 20, 40, 80)  # where each begins


@dataclass(frozen=True)
class Outcomes:
    """One row for each label, in order, then one for each false alarm. -1 stands for no label or no detection."""

    matches: Matches
    label: Rows
    found: Rows

    @cached_property
    def label_class(self) -> NDArray[np.str_]:
        return np.append(self.matches.labels.defects.classes, BACKGROUND)[self.label]

    @cached_property
    def found_class(self) -> NDArray[np.str_]:
        return np.append(self.matches.found.defects.classes, BACKGROUND)[self.found]

    @cached_property
    def size_bin(self) -> Rows:
        sizes_mm = graded_size_mm(self.matches.labels.defects)
        return np.append(np.searchsorted(SIZE_BINS_MM, sizes_mm, "right") - 1, -1)[self.label]

    def right(self, name: str | None = None) -> NDArray[np.bool_]:
        same = self.label_class == self.found_class
        return same if name is None else same & (self.label_class == name)

    def errors(self, rows: NDArray[np.bool_]) -> ShapeErrors:
        return shape_errors(self.matches.found.defects[self.found[rows]], self.matches.labels.defects[self.label[rows]])

    def confusion(self) -> dict[str, dict[str, int]]:
        """Counts by labelled class, then by found class."""
        table: dict[str, dict[str, int]] = {}
        pairs = Counter(zip(self.label_class.tolist(), self.found_class.tolist(), strict=True))
        for (labelled, found), count in sorted(pairs.items()):
            table.setdefault(labelled, {})[found] = count
        return table

    def recall_by_size(self, name: str) -> list[tuple[int, int]]:
        """How many were found, and how many labelled, in each size bin."""
        counts = (self.size_bin[rows] for rows in (self.right(name), self.label_class == name))
        found, labelled = (np.bincount(bins, minlength=len(SIZE_BINS_MM)).tolist() for bins in counts)
        return list(zip(found, labelled, strict=True))


def outcomes(matches: Matches, thresholds: Mapping[str, float], overlap: Overlap) -> Outcomes:
    """Right classes are paired first, so that the diagonal of the confusion matrix is the recall's own count."""
    found, labels = matches.found, matches.labels
    kept = np.flatnonzero(found.defects.are_sure(thresholds))
    took = matches.label[kept, 0]
    spare, missed = kept[took < 0], np.setdiff1d(np.arange(len(labels)), took)
    confused = assign(found[spare], found.image[spare], labels[missed], labels.image[missed], overlap, IOU_LEVELS[:1])
    took[took < 0] = np.append(missed, -1)[confused[:, 0]]
    finder = np.full(len(labels), -1)
    finder[took[took >= 0]] = kept[took >= 0]
    false_alarms = kept[took < 0]
    return Outcomes(matches, np.r_[np.arange(len(labels)), np.full(len(false_alarms), -1)], np.r_[finder, false_alarms])
