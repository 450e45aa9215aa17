"""A measured board, and its one-line JSON form."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from detection.classes import class_id
from detection.errors import InputError, explain
from detection.geometry import Defects, Floats, smallest_rectangles

SideName = Literal["top", "bottom", "left", "right"]
SIDES: tuple[SideName, ...] = get_args(SideName)
FACES, EDGES = SIDES[:2], SIDES[2:]
MAX_DEFECTS_PER_SIDE = 10_000
# What a board line is taken to have been searched for when it does not say.
USUALLY_CHECKED = frozenset(
    {"live_knot", "dead_knot", "knot_with_crack", "missing_knot", "crack", "resin", "marrow", "quartzity"}
)


@dataclass(frozen=True)
class Board:
    """A side that is absent was not scanned; one with no defects is clear."""

    id: str
    length_mm: float
    width_mm: float
    sides: dict[SideName, Defects]
    thickness_mm: float | None = None
    measured_width_mm: float | None = None
    incomplete_sides: frozenset[SideName] = frozenset()  # part of each was not seen
    checked_classes: frozenset[str] = USUALLY_CHECKED  # those that the model is proven to find


_Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]
_Size = Annotated[float, Field(gt=0, le=100_000)]


class _DefectLine(BaseModel):
    name: str = Field(alias="class", min_length=1, max_length=100)
    confidence: float = Field(1, ge=0, le=1)
    polygon_mm: list[tuple[_Coordinate, _Coordinate]] = Field(min_length=3, max_length=10_000)


class _BoardLine(BaseModel, coerce_numbers_to_str=True):
    id: str
    length_mm: _Size
    width_mm: _Size
    thickness_mm: _Size | None = None
    measured_width_mm: _Size | None = None
    sides: dict[SideName, Annotated[list[_DefectLine], Field(max_length=MAX_DEFECTS_PER_SIDE)]]
    incomplete_sides: frozenset[SideName] = frozenset()
    checked_classes: frozenset[str] = USUALLY_CHECKED


def read_board_line(text: str) -> Board:
    try:
        line = _BoardLine.model_validate_json(text)
    except ValidationError as error:
        raise InputError(explain(error)) from error
    sides = {
        side: Defects.of(
            [class_id(defect.name) for defect in defects],
            _rectangles([defect.polygon_mm for defect in defects]),
            [defect.confidence for defect in defects],
        )
        for side, defects in line.sides.items()
    }
    read: dict[str, Any] = {"sides": sides, "checked_classes": frozenset(map(class_id, line.checked_classes))}
    return Board(**dict(line) | read)


def _rectangles(polygons_mm: list[list[tuple[float, float]]]) -> Floats:
    """A rectangle stays exactly as given, so that a board line grades as the stored board that it came from."""
    corners_mm = np.array([points if len(points) == 4 else [(np.nan, np.nan)] * 4 for points in polygons_mm])
    corners_mm = corners_mm.reshape(-1, 4, 2)
    a, b, c, d = corners_mm.transpose(1, 0, 2)
    # A rectangle's diagonals have one middle and one length. Rounding each corner by 0.005 mm moves those this far.
    same_middle = np.abs(a + c - b - d).max(1) <= 0.0201
    same_length = np.abs(np.hypot(*(a - c).T) - np.hypot(*(b - d).T)) <= 0.0284
    others = np.flatnonzero(~(same_middle & same_length))
    corners_mm[others] = smallest_rectangles([polygons_mm[row] for row in others])
    return corners_mm


def describe_defects(defects: Defects, **shape: list[Any]) -> list[dict[str, Any]]:
    """Defects as JSON. `shape` is the key and values of their corners: `polygon_mm` or `corners_px`."""
    columns = {
        "class": defects.classes.tolist(),
        "confidence": defects.confidence.round(4).tolist(),
        **shape,
        "length_mm": defects.length_mm.round(1).tolist(),
        "width_mm": defects.width_mm.round(1).tolist(),
        "angle_deg": (defects.angle_deg.round(1) % 180).tolist(),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def board_line(board: Board) -> dict[str, Any]:
    optional = {"thickness_mm": board.thickness_mm, "measured_width_mm": board.measured_width_mm}
    return {
        "id": board.id,
        "length_mm": board.length_mm,
        "width_mm": board.width_mm,
        **{name: value for name, value in optional.items() if value is not None},
        "sides": {
            side: describe_defects(defects, polygon_mm=defects.corners_mm.round(2).tolist())
            for side, defects in board.sides.items()
        },
        "incomplete_sides": sorted(board.incomplete_sides),
        "checked_classes": sorted(board.checked_classes),
    }
