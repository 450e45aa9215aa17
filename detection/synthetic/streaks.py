"""Paints the defects that run along the grain."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.synthetic.canvas import Patch, noise, ramp, wander


@dataclass(frozen=True)
class _Look:
    bgr: tuple[int, int, int]
    opacity: float
    fill: float  # the share of the box's width that it covers; it wanders within the rest
    bluntness: float  # 2 is a lens, and more keeps the full width nearer to the ends
    edge_mm: float
    mottle: float
    stain: float = 0  # how much it browns the wood beside it
    bridges: float = 0  # how much it is hidden, here and there, by fibres that span it


_LOOKS = {
    "crack": _Look((28, 46, 62), 0.9, fill=0.12, bluntness=12, edge_mm=0.28, mottle=0.15, bridges=0.3),
    "resin": _Look((36, 70, 108), 0.92, fill=0.7, bluntness=2, edge_mm=0.35, mottle=0.22, stain=0.45),
    "marrow": _Look((44, 76, 110), 0.95, fill=0.7, bluntness=12, edge_mm=0.55, mottle=0.035),
    "quartzity": _Look((72, 122, 165), 0.7, fill=0.85, bluntness=8, edge_mm=0.8, mottle=0.02),
    "blue_stain": _Look((104, 110, 108), 0.75, fill=0.85, bluntness=4, edge_mm=2, mottle=0.06),
}


def paint_streak(rng: Generator, face: Pixels, name: str, box_mm: Floats) -> None:
    if name not in _LOOKS:
        raise ValueError(f"Cannot paint {name!r}: choose a class of knot or one of {', '.join(_LOOKS)}.")
    look = _LOOKS[name]
    long_mm, short_mm = (max(float(side_mm) / 2, 0.5) for side_mm in box_mm[2:4])
    cos, sin = abs(np.cos(box_mm[4])), abs(np.sin(box_mm[4]))
    patch = Patch.around(box_mm, np.array([[cos, sin], [sin, cos]]) @ [long_mm, short_mm] + 3, face.shape)
    u_mm, v_mm = patch.own_axes_mm()

    taper = ramp(np.abs(u_mm / long_mm) ** look.bluntness, 1, 0)
    half_mm = max(look.fill * short_mm, 0.26) * taper * (1 + 0.2 * wander(rng, u_mm, 70))
    course = 0.85 * wander(rng, u_mm, max(1.2 * long_mm, 120)) + 0.06 * wander(rng, u_mm, 35)
    outside_mm = np.abs(v_mm - (1 - look.fill) * short_mm * course) - half_mm
    ends = ramp(taper, 0, 0.2)
    if look.stain:
        patch.paint(face, (70, 130, 175), look.stain * ramp(outside_mm, 1.8, 0) * ends)
    bgr = np.multiply(look.bgr, 1 + look.mottle * noise(rng, patch.shape, (4, 2))[..., None], dtype=np.float32)
    opacity = look.opacity * (1 - look.bridges * ramp(wander(rng, u_mm, 47) + wander(rng, u_mm, 7), -0.6, 1))
    patch.paint(face, bgr, opacity * ramp(outside_mm, look.edge_mm, -look.edge_mm) * ends)
