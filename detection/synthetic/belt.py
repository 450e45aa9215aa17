"""Lays a board's face on the conveyor."""

import numpy as np
from numpy.random import Generator

from detection.imaging.decode import Pixels
from detection.synthetic.canvas import SCALE, mixed, noise, ramp, wander

_BELT_BGR = (22, 21, 15)
_TILE_ROWS = 257


def lay_on_belt(rng: Generator, face: Pixels) -> tuple[Pixels, tuple[float, float]]:
    """The camera's picture, and the position of the face's corner in it: along, across, in millimetres."""
    rows, columns = face.shape[:2]
    before, after = (rng.uniform(21, 40, 2) / SCALE.along).astype(int).tolist()
    margins = round(26 / SCALE.across)  # the same on every board, as the camera's view is
    left = round(margins * rng.uniform(0.35, 0.65))

    tile = (_TILE_ROWS, columns + margins)
    wear = 1.6 * noise(rng, (1, tile[1]), (1, 5)) + 1.2 * noise(rng, tile, (2, 2))
    belt = (wear[..., None] + _BELT_BGR).clip(0, 255).astype(np.uint8)
    pixels = np.resize(belt, (before + rows + after, tile[1], 3))
    board = pixels[before : before + rows, left : left + columns]
    board[:] = face

    # A planed edge is slightly rounded and never quite even.
    x_mm = np.arange(rows, dtype=np.float32)[:, None] * SCALE.along
    for edge in (board[:, :3], board[:, :-4:-1]):
        inward_px = np.arange(3) + 0.35 * wander(rng, x_mm, 260) + 0.12 * noise(rng, (rows, 1), (4, 1))
        edge[:] = mixed(_BELT_BGR, edge, ramp(inward_px, -1.8, 1.6))
    return pixels, (before * SCALE.along, left * SCALE.across)
