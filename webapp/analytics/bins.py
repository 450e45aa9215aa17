"""The bins of size, direction and position in which defects are counted. A bin's name is a letter and a number."""

from bisect import bisect_right

from detection.geometry import ROUND_BELOW

SIZE_EDGES_MM = (10, 15, 20, 30, 40, 60, 100, 250, 500)  # of the long side
ANGLE_STEP_DEG = 15
ALONG, ACROSS = 8, 3

SIZES = [f"s{number}" for number in range(len(SIZE_EDGES_MM) + 1)]
ANGLES = [f"a{number}" for number in range(90 // ANGLE_STEP_DEG + 1)]
ROUND = ANGLES[-1]
PLACES = [f"p{number}" for number in range(ALONG * ACROSS)]  # lane by lane
BINS = [*SIZES, *ANGLES, *PLACES]


def size_bin(length_mm: float) -> str:
    return SIZES[bisect_right(SIZE_EDGES_MM, length_mm)]


def angle_bin(length_mm: float, width_mm: float, angle_deg: float) -> str:
    """From along the board to across it, whichever way the defect leans."""
    if length_mm < ROUND_BELOW * width_mm:
        return ROUND
    return ANGLES[_part(min(angle_deg, 180 - angle_deg) / 90, len(ANGLES) - 1)]


def place_bin(share_along: float, share_across: float) -> str:
    return PLACES[_part(share_across, ACROSS) * ALONG + _part(share_along, ALONG)]


def _part(share: float, parts: int) -> int:
    return min(max(int(share * parts), 0), parts - 1)
