"""What a lot of boards is like."""

from dataclasses import astuple, dataclass

MIN_SIDE_MM = 20


@dataclass(frozen=True)
class Wood:
    """Rates are means: each board draws its own counts. With all of them at 0 the board is clear."""

    length_mm: float = 2400
    width_mm: float = 150
    knots_per_m: float = 3
    knot_size_mm: float = 18  # the median of the long axis
    dead_share: float = 0.3  # knot holes included
    cracks_per_m: float = 0.1
    resin_per_m: float = 0.3
    pith_chance: float = 0.1

    def __post_init__(self) -> None:
        if min(self.length_mm, self.width_mm) < MIN_SIDE_MM:
            raise ValueError(f"A board must be at least {MIN_SIDE_MM} mm long and wide.")
        if min(astuple(self)) < 0 or max(self.dead_share, self.pith_chance) > 1:
            raise ValueError("Rates and sizes cannot be negative, and a share or a chance is at most 1.")
