"""Clear wood: growth rings, fibres, planer marks and light, all disturbed near knots."""

import cv2
import numpy as np
from numpy.random import Generator

from detection.geometry import Floats
from detection.imaging.decode import Pixels
from detection.synthetic.canvas import MM_PER_PX, SCALE, Field, Patch, Shape, noise, ramp, resized, wander
from detection.synthetic.log import Log

_COARSE_PX = (4, 3)  # smooth fields are worked out on every few rows and columns, then enlarged
_STEPS_PER_MM = 32  # of the table of ring shades
_FIBRE_TILE_ROWS = 701  # no frame length divides it, so neighbouring frames never share a texture
_EARLYWOOD_BGR = np.array([128, 182, 215])
_LATEWOOD_SHARE = np.array([0.6, 0.69, 0.8])  # of the earlywood's blue, green and red
_UNIT_LIGHT = 160  # light is held in bytes, with room above this for highlights


def paint_grain(rng: Generator, shape: Shape, log: Log, knots_mm: Floats) -> Pixels:
    coarse = tuple(size // step for size, step in zip(shape, _COARSE_PX, strict=True))
    x_mm, y_mm = ((np.arange(coarse[i]) + 0.5) * shape[i] / coarse[i] * MM_PER_PX[i] for i in (0, 1))
    pith_mm, depth_mm = (values.astype(np.float32)[:, None] for values in log.pith_at(x_mm))
    aside_mm = y_mm.astype(np.float32) - pith_mm
    radius_mm = np.sqrt(aside_mm**2 + depth_mm**2)
    radius_mm += 0.55 * noise(rng, coarse, (70, 22)) + 0.09 * noise(rng, coarse, (9, 4))

    # Where the saw runs along a ring, single fibres fray its edge; where it cuts across them, the face is duller.
    steepness = np.abs(aside_mm) / np.maximum(radius_mm, 1)
    light = 1.02 - 0.07 * steepness**2 + 0.028 * noise(rng, coarse, (110, 45)) + 0.012 * noise(rng, coarse, (160, 5))
    light *= _lamps(rng, coarse[1])

    radius_mm, light = resized(radius_mm, shape), resized(light, shape)
    fibres = _fibres(rng, shape)
    for knot_rng, box_mm in zip(rng.spawn(len(knots_mm)), knots_mm, strict=True):
        _disturb(knot_rng, radius_mm, light, box_mm, float(box_mm[1] - log.pith_at(box_mm[0])[0]))
    shades = _ring_shades(rng, float(radius_mm.max()) + 1)
    steps = cv2.addWeighted(radius_mm, _STEPS_PER_MM, fibres, 0.05 * _STEPS_PER_MM, 0, dtype=cv2.CV_16U)
    wood = cv2.applyColorMap(shades.take(np.asarray(steps, np.uint16), mode="clip"), _palette(rng))
    lit = cv2.addWeighted(light, _UNIT_LIGHT, fibres, 0.022 * _UNIT_LIGHT, 0, dtype=cv2.CV_8U)
    return np.asarray(cv2.multiply(wood, cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR), scale=1 / _UNIT_LIGHT), np.uint8)


def _lamps(rng: Generator, columns: int) -> Field:
    """A line camera's light is the same in every row, and falls away to the sides."""
    across = np.linspace(-1, 1, columns, dtype=np.float32)
    return 1.02 - 0.09 * (across - rng.uniform(-0.4, 0.4)) ** 2


def _fibres(rng: Generator, shape: Shape) -> Field:
    """One tile, repeated: the rings that run over it hide that."""
    tile = (_FIBRE_TILE_ROWS, shape[1])
    texture = 0.6 * noise(rng, tile, (14, 1.4)) + 0.75 * rng.standard_normal(tile, np.float32)
    texture += (
        2.2 * ramp(noise(rng, tile, (1.6, 40)), 0.9, 2) * ramp(noise(rng, tile, (250, 50)), 0, 1.2)
    )  # planer marks
    return np.resize(texture, shape)


def _disturb(rng: Generator, radius_mm: Field, light: Field, box_mm: Floats, aside_mm: float) -> None:
    """The trunk swells around a branch, which bends the rings, and its tilted fibres catch the light."""
    size_mm = max(float(np.sqrt(box_mm[2] * box_mm[3])), 3)
    reach_mm = np.array([2.2 * size_mm + 22, 1.7 * size_mm + 14])
    patch = Patch.around(box_mm, reach_mm, radius_mm.shape)
    fade = ramp((patch.x_mm / reach_mm[0]) ** 2 + (patch.y_mm / reach_mm[1]) ** 2, 1, 0) ** 2
    long_mm, short_mm = patch.own_axes_mm()
    out = np.sqrt((long_mm / float(box_mm[2] / 2 + 1)) ** 2 + (short_mm / float(box_mm[3] / 2 + 1)) ** 2) + 1e-3
    radius_mm[patch.window] -= 0.6 * size_mm * fade / (1 + 0.6 * out**2)

    tilt = float(np.clip(aside_mm / 50, -0.8, 0.8) + rng.normal(0, 0.25))
    facing = (patch.x_mm + tilt * patch.y_mm) / (0.5 * size_mm + 2)
    glint = facing * np.exp(-0.4 * facing**2) * fade * rng.uniform(0.2, 0.4)
    collar = np.exp(-((out - 1.35) ** 2) * 3) * (0.07 + 0.05 * noise(rng, patch.shape, (14, 20)))
    torn = ramp(noise(rng, patch.shape, (25, 35)), 0.1, 1.2) * fade * noise(rng, patch.shape, (2, 2.6))
    light[patch.window] *= 1 + np.maximum(glint, 0.55 * glint) + collar + 0.09 * torn


def _ring_shades(rng: Generator, radius_mm: float) -> Pixels:
    """How much latewood there is at each distance from the pith. Each year darkens slowly and ends sharply."""
    at_mm = np.arange(round(radius_mm * _STEPS_PER_MM) + 2) / _STEPS_PER_MM
    ring_mm = rng.uniform(3.0, 4.6) * (0.5 + 0.6 * np.exp(-at_mm / 55)) * (1 + 0.3 * wander(rng, at_mm, 23))
    part, year = np.modf(np.cumsum(1 / (ring_mm * _STEPS_PER_MM)))
    strength = rng.uniform(0.4, 0.85, int(year[-1]) + 1)[year.astype(int)]
    shade = strength * (0.22 * part + 0.78 * ramp(part, 0.6, 0.95) ** 1.5) + 0.1 + 0.09 * wander(rng, at_mm, 40)
    softened = cv2.GaussianBlur(shade[None], (0, 0), 0.6 * SCALE.across * _STEPS_PER_MM)[0]
    return (softened.clip(0, 1) * 255).astype(np.uint8)


def _palette(rng: Generator) -> Pixels:
    """From earlywood to latewood, in this board's own tint."""
    early = _EARLYWOOD_BGR * rng.uniform(0.94, 1.05) * rng.normal(1, [0.03, 0.004, 0.004])
    return np.linspace(early, early * _LATEWOOD_SHARE, 256).clip(0, 255).astype(np.uint8)[:, None]
