"""The defects of one side, measured once for every grade and piece that is tried."""

import numpy as np
import shapely

from detection.board import FACES, Board, SideName
from detection.geometry import Floats
from detection.grading.limits import to_tenths
from detection.grading.rules import Criterion, RuleSet


class Measures:
    """Holds plain lists: with a few dozen defects, NumPy's cost per call outweighs its speed per row."""

    def __init__(self, board: Board, name: SideName, rules: RuleSet, criteria: list[Criterion]) -> None:
        self.name, self.rules, self.defects = name, rules, board.sides[name]
        self.length_mm = board.length_mm
        # Criteria that need an unknown thickness are never passed in, so the stand-in only has to clip nothing.
        self.width_mm = board.width_mm if name in FACES else board.thickness_mm or 1e9
        self.by_type: dict[str | None, list[int]] = {}
        type_of = rules.classes.get
        for row, detected in enumerate(self.defects.classes.tolist()):
            self.by_type.setdefault(type_of(detected), []).append(row)
        types = self.by_type.keys()
        self.criteria = [criterion for criterion in criteria if not types.isdisjoint(criterion.types)]
        if self.criteria:
            self._measure()

    def _measure(self) -> None:
        defects = self.defects
        centres_mm, reach_mm = defects.centre_mm[:, 0], defects.extent_mm[:, 0] / 2
        long_mm, short_mm = defects.length_mm, defects.width_mm
        across_mm = np.minimum(defects.extent_mm[:, 1], self.width_mm)
        self.centres_mm: list[float] = centres_mm.tolist()
        self.starts_mm: list[float] = (centres_mm - reach_mm).tolist()
        self.ends_mm: list[float] = (centres_mm + reach_mm).tolist()
        self.areas_mm2: list[float] = (long_mm * short_mm).tolist()
        rounded: list[list[float]] = to_tenths(np.array([across_mm, long_mm, (long_mm + short_mm) / 2])).tolist()
        self.across_mm, self.long_mm, mean_mm = rounded
        self.sizes_mm = {"across": self.across_mm, "long": self.long_mm, "mean": mean_mm}[self.rules.knot_size]

    def covered_mm2(self, rows: list[int], from_mm: float, to_mm: float) -> float:
        corners_mm: Floats = self.defects.corners_mm[[row for row in rows if self.areas_mm2[row] > 0]]
        covered = shapely.union_all(shapely.polygons(corners_mm))
        return shapely.intersection(covered, shapely.box(from_mm, 0, to_mm, self.width_mm)).area

    def size_limit_mm(self, defect_type: str, column: int) -> float:
        """Where any size is allowed, a knot may span the side."""
        limits_mm = (
            criterion.limits[column].allowance(self.width_mm)
            for criterion in self.criteria
            if criterion.measure == "size" and defect_type in criterion.types
        )
        return min([self.width_mm, *limits_mm])
