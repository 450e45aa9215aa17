"""Defects as oriented rectangles in the board's frame: x along its length, y across, in millimetres."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from detection.classes import describe

Floats = NDArray[np.float64]
ROUND_BELOW = 1.2  # a defect whose sides differ by less than this ratio has no direction to speak of
_UNIT_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def box_corners(boxes: ArrayLike) -> Floats:
    """(N, 5) centre x, centre y, length, width, radians to (N, 4, 2) corners."""
    rows = np.asarray(boxes, float).reshape(-1, 5)
    along, across = (_UNIT_CORNERS * rows[:, None, 2:4]).transpose(2, 0, 1)
    cos, sin = np.cos(rows[:, 4:]), np.sin(rows[:, 4:])
    return np.stack((along * cos - across * sin, along * sin + across * cos), -1) + rows[:, None, :2]


def smallest_rectangles(outlines: Sequence[ArrayLike] | Floats) -> Floats:
    """(N, 4, 2) corners of the least-area rectangle around each outline. A line gives a rectangle of no width."""
    if len(outlines) == 0:
        return np.empty((0, 4, 2))
    points = [np.asarray(outline, float) for outline in outlines]
    owners = np.repeat(np.arange(len(points)), [len(outline) for outline in points])
    envelopes = shapely.oriented_envelope(shapely.multipoints(np.concatenate(points), indices=owners))
    counts = np.asarray(shapely.get_num_coordinates(envelopes))  # 5 for a rectangle, 2 for a line, 1 for a point
    picks = np.where(counts[:, None] == 5, [0, 1, 2, 3], np.minimum([0, 1, 1, 0], counts[:, None] - 1))
    return shapely.get_coordinates(envelopes)[(np.cumsum(counts) - counts)[:, None] + picks]


def pair_ious(first: Floats, second: Floats) -> Floats:
    """Exact intersection over union of (N, 4, 2) rectangles, paired by row."""
    along, across = second[:, 1] - second[:, 0], second[:, 3] - second[:, 0]
    area = _cross(along, across)
    corners, divisor = (first - second[:, :1]).transpose(1, 0, 2), np.where(area, area, 1)
    shared = np.abs(area) * _area_in_unit_square(_cross(corners, across) / divisor, _cross(along, corners) / divisor)
    both = np.abs(area) + np.abs(_cross(corners[1] - corners[0], corners[3] - corners[0]))
    return shared / np.maximum(both - shared, 1e-12)


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _area_in_unit_square(x: Floats, y: Floats) -> Floats:
    """Of (corners, N) polygons: the integral of y dx around each, with both held to the square.

    Shapely gives the same, but builds each intersection, which is far slower.
    """
    next_x, next_y = np.roll(x, -1, 0), np.roll(y, -1, 0)
    slope = (next_y - y) / np.where(next_x == x, 1, next_x - x)
    x0, x1 = x.clip(0, 1), next_x.clip(0, 1)
    y0, y1 = y + slope * (x0 - x), y + slope * (x1 - x)
    held0, held1, level = y0.clip(0, 1), y1.clip(0, 1), y0 == y1
    under = (held1 - held0) * (held1 + held0) / 2 + (y1.clip(min=1) - y0.clip(min=1))
    return np.abs((np.where(level, held0, under / np.where(level, 1, y1 - y0)) * (x1 - x0)).sum(0))


def _spreads(boxes: Floats) -> tuple[Floats, Floats, Floats]:
    """xx, yy and xy of the covariance of each of (..., 5) boxes."""
    along, across = boxes[..., 2] ** 2 / 12, boxes[..., 3] ** 2 / 12
    cos, sin = np.cos(boxes[..., 4]), np.sin(boxes[..., 4])
    return along * cos**2 + across * sin**2, along * sin**2 + across * cos**2, (along - across) * cos * sin


def stretched_boxes(boxes: NDArray[np.floating], linear: Floats) -> Floats:
    """(N, 5) boxes after a (2, 2) map. Each is the box around what the ellipse inside it becomes."""
    xx, yy, xy = _spreads(boxes.astype(float))
    (xx, xy), (_, yy) = np.einsum("ij,jkn,lk->iln", linear, [[xx, xy], [xy, yy]], linear)
    mean, apart = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    sides = np.sqrt(12 * np.c_[mean + apart, np.maximum(mean - apart, 0)])
    return np.c_[boxes[:, :2] @ linear.T, sides, np.arctan2(2 * xy, xx - yy) / 2]


def pair_distances(first: Floats, second: Floats) -> Floats:
    """Bhattacharyya distances between the Gaussians of (..., 5) boxes. Unlike IoU it stays smooth for thin cracks."""
    xx, yy, xy = ((ours + theirs) / 2 for ours, theirs in zip(_spreads(first), _spreads(second), strict=True))
    dx, dy = first[..., 0] - second[..., 0], first[..., 1] - second[..., 1]
    determinant = np.maximum(xx * yy - xy**2, 1e-12)
    areas = np.maximum(first[..., 2] * first[..., 3] * second[..., 2] * second[..., 3] / 144, 1e-12)
    return (yy * dx**2 + xx * dy**2 - 2 * xy * dx * dy) / (8 * determinant) + np.log(determinant / areas) / 2


def bhattacharyya(first: Floats, second: Floats) -> Floats:
    """(N, M) distances between each box of one set and each of another."""
    return pair_distances(first[:, None], second)


def touching(first: Floats, second: Floats) -> NDArray[np.intp]:
    """(2, pairs) indices of the rectangles whose bounding boxes meet."""
    return shapely.STRtree(np.asarray(shapely.polygons(second))).query(shapely.polygons(first))


def angle_error_deg(first: ArrayLike, second: ArrayLike) -> Floats:
    """How far apart two directions are, from 0 to 90: 179° and 1° are 2° apart."""
    return np.abs((np.subtract(first, second) + 90) % 180 - 90)


@dataclass(frozen=True, eq=False)
class Defects:
    """Parallel arrays, one row a defect."""

    classes: NDArray[np.str_]
    confidence: Floats
    corners_mm: Floats

    def __post_init__(self) -> None:
        count = len(self.classes)
        if self.confidence.shape != (count,) or self.corners_mm.shape != (count, 4, 2):
            raise ValueError("Each defect needs one class, one confidence and four corners.")

    @classmethod
    def of(cls, classes: ArrayLike = (), corners_mm: ArrayLike = (), confidence: ArrayLike = 1.0) -> "Defects":
        names = np.asarray(classes, str)
        return cls(names, np.full(len(names), confidence, float), np.asarray(corners_mm, float).reshape(-1, 4, 2))

    @classmethod
    def joined(cls, parts: Sequence["Defects"]) -> "Defects":
        parts = parts or [cls.of()]
        return cls(
            np.concatenate([part.classes for part in parts]),
            np.concatenate([part.confidence for part in parts]),
            np.concatenate([part.corners_mm for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, rows: NDArray[Any] | list[int] | slice) -> "Defects":
        return Defects(self.classes[rows], self.confidence[rows], self.corners_mm[rows])

    def split(self, counts: Sequence[int]) -> list["Defects"]:
        """Into runs of these lengths, which are measured together: that costs little more than measuring one."""
        measures = {name: getattr(self, name) for name in ("centre_mm", "length_mm", "width_mm", "extent_mm")}
        parts = []
        for rows in starmap(slice, pairwise(accumulate(counts, initial=0))):
            parts.append(part := self[rows])
            vars(part).update({name: values[rows] for name, values in measures.items()})
        return parts

    def are_sure(self, thresholds: Mapping[str, float]) -> NDArray[np.bool_]:
        return self.confidence >= [thresholds[name] for name in self.classes.tolist()]

    def moved(self, corners_mm: Floats) -> "Defects":
        return Defects(self.classes, self.confidence, corners_mm)

    @cached_property
    def is_knot(self) -> NDArray[np.bool_]:
        names = self.classes.tolist()
        knots = {name for name in set(names) if describe(name).knot}
        return np.array([name in knots for name in names], bool)

    @cached_property
    def _sides(self) -> Floats:
        """(N, 2, 2) vectors of the long side, then the short one."""
        sides = self.corners_mm[:, 1:3] - self.corners_mm[:, 0:2]
        squares = (sides**2).sum(-1)
        return np.where((squares[:, 0] < squares[:, 1])[:, None, None], sides[:, ::-1], sides)

    @cached_property
    def centre_mm(self) -> Floats:
        return self.corners_mm.mean(1)

    @cached_property
    def length_mm(self) -> Floats:
        return np.hypot(*self._sides[:, 0].T)

    @cached_property
    def width_mm(self) -> Floats:
        return np.hypot(*self._sides[:, 1].T)

    @cached_property
    def angle_deg(self) -> Floats:
        """Of the long side to the board's length, from 0 up to 180."""
        return np.degrees(np.arctan2(self._sides[:, 0, 1], self._sides[:, 0, 0])).round(6) % 180

    @cached_property
    def boxes_mm(self) -> Floats:
        """(N, 5) rows as `box_corners` takes them."""
        return np.c_[self.centre_mm, self.length_mm, self.width_mm, np.radians(self.angle_deg)]

    @cached_property
    def extent_mm(self) -> Floats:
        """(N, 2) reach along and across the board. A knot's is its ellipse's, whichever way its box lies."""
        return np.where(self.is_knot[:, None], np.sqrt((self._sides**2).sum(1)), np.abs(self._sides).sum(1))
