"""From sides that were inspected one at a time to one board."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from detection.board import EDGES, FACES, Board, SideName
from detection.geometry import Defects
from detection.imaging.layout import Layout

_SAME_LENGTH = 0.95  # a side that is shorter than this share of the longest was not seen whole


@dataclass(frozen=True)
class InspectedSide:
    layout: Layout
    defects: Defects
    problems: dict[int, str] = field(default_factory=dict)  # why a frame could not be used, by its position


def assemble(
    name: str,
    sides: Mapping[SideName, InspectedSide],
    checked_classes: frozenset[str],
    nominal_width_mm: float | None = None,
    nominal_thickness_mm: float | None = None,
) -> Board:
    """The faces give the board's width and the edges its thickness. Nominal sizes stand in for unscanned ones."""

    def across_mm(names: tuple[SideName, ...]) -> float | None:
        widths = [sides[side].layout.width_mm for side in names if side in sides]
        return round(sum(widths) / len(widths), 1) if widths else None

    length_mm = max(side.layout.length_mm for side in sides.values())
    return Board(
        id=name,
        length_mm=length_mm,
        width_mm=across_mm(FACES) or nominal_width_mm or across_mm(EDGES) or 0,
        thickness_mm=across_mm(EDGES) or nominal_thickness_mm,
        sides={side: seen.defects for side, seen in sides.items()},
        incomplete_sides=frozenset(
            side
            for side, seen in sides.items()
            if not seen.layout.complete or seen.layout.length_mm < _SAME_LENGTH * length_mm
        ),
        checked_classes=checked_classes,
    )
