"""Paints a knot as the ellipse inside its box."""

import numpy as np
from numpy.random import Generator

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.synthetic.canvas import Field, Patch, mixed, noise, ramp, wander

_BARK_BGR = (24, 33, 44)
_HOLE_BGR = (17, 18, 16)


def paint_knot(rng: Generator, face: Pixels, name: str, box_mm: Floats) -> None:
    long_mm, short_mm = (max(float(side_mm) / 2, 0.5) for side_mm in box_mm[2:4])
    patch = Patch.around(box_mm, 1.5 * long_mm + 2, face.shape)
    u_mm, v_mm = patch.own_axes_mm()
    u, v = u_mm / long_mm, v_mm / short_mm
    out = np.hypot(u, v) * (1 + 0.035 * noise(rng, patch.shape, (long_mm + 1, 1.5 * long_mm + 1)))  # 1 on the edge
    inside_mm = (1 - out) * short_mm

    # A branch grows more wood on its lower side, so its own pith is off centre.
    heart_u, heart_v = rng.uniform(-0.28, 0.28), rng.uniform(-0.12, 0.12)
    du, dv = u - heart_u * ramp(out, 1, 0), v - heart_v * ramp(out, 1, 0)
    age = np.hypot(du, dv) + out - np.hypot(u, v)  # 0 at that pith, 1 on the edge
    rings = np.sin(age * (short_mm * rng.uniform(3.6, 4.8)) + 1.5 * wander(rng, age, 0.7))
    texture = 1 + 0.065 * rings + 0.03 * noise(rng, patch.shape, (1.3, 1.8)) + 0.05 * noise(rng, patch.shape, (7, 10))
    heart = ramp(age * short_mm, 0.7 + 0.07 * short_mm, 0.3)

    if name in ("dead_knot", "missing_knot"):
        patch.paint(face, (72, 112, 145), 0.55 * ramp(out, 1.45, 0.9) ** 2)
        rim_mm = (0.7 + 0.08 * short_mm) * (1 + 0.35 * noise(rng, patch.shape, (9, 12)).clip(-2, 2))
        if name == "dead_knot":
            body = mixed((72, 108, 138), (54, 82, 108), ramp(age, 0.3, 0.9)) * rng.uniform(0.65, 1.05)
            body = mixed(body * texture[..., None], _BARK_BGR, 0.6 * heart)
        else:
            body = np.multiply(_HOLE_BGR, texture[..., None])
        body = mixed(body, _BARK_BGR, 0.92 * ramp(inside_mm - rim_mm, 0.7, -0.2))
        patch.paint(face, body, ramp(inside_mm, -0.35, 0.3))
        return

    # A live knot is one with the wood around it: its rings carry on outwards and its edge is soft.
    patch.paint(face, (84, 132, 168), ramp(out, 1.5, 0.9) * (0.3 + 0.22 * rings))
    band = np.exp(-(((age - rng.uniform(0.55, 0.8)) / 0.24) ** 2))
    body = mixed((92, 138, 170), (66, 103, 137), band) * rng.uniform(0.88, 1.06) * texture[..., None]
    body = mixed(body, (44, 66, 90), 0.8 * heart)
    if name == "knot_with_crack":
        body = mixed(body, _BARK_BGR, 0.85 * _checks(rng, du * long_mm, dv * short_mm, age))
    patch.paint(face, body, ramp(inside_mm, -0.4 - 0.05 * short_mm, 0.4 + 0.08 * short_mm))


def _checks(rng: Generator, u_mm: Field, v_mm: Field, age: Field) -> Field:
    """Drying cracks that start at the knot's pith and close towards its edge."""
    cover = np.zeros_like(age)
    first = rng.uniform(0, 2 * np.pi)
    for radians in (first + np.array([0, np.pi, np.pi / 2])[: rng.integers(2, 4)] + rng.normal(0, 0.2)).tolist():
        cos, sin = np.cos(radians), np.sin(radians)
        ahead_mm, aside_mm = u_mm * cos + v_mm * sin, v_mm * cos - u_mm * sin
        off_mm = np.abs(aside_mm + 0.25 * wander(rng, ahead_mm, 9))
        half_mm = rng.uniform(0.25, 0.45) * ramp(age, 1.05, 0.2)
        cover = np.maximum(cover, ramp(off_mm - half_mm, 0.25, -0.25) * (ahead_mm > 0) * ramp(age, 1, 0.85))
    return cover
