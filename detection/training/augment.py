"""Makes one line's scans look as if other cameras had taken them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.imaging.decode import Pixels


def dark_belt(brightness: Pixels, across: int = 0) -> NDArray[np.bool_]:
    """The dark pixels that reach in from either side of the board. `across` is the axis of its width."""
    dark = brightness < 0.35 * np.median(brightness)
    from_far_side = np.flip(np.logical_and.accumulate(np.flip(dark, across), across), across)
    return np.logical_and.accumulate(dark, across) | from_far_side


def repaint_belt(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Gives a dark belt beside the board another shade, up to nearly white."""
    belt = dark_belt(pixels[..., 1])
    painted = pixels.copy()
    painted[belt] = np.clip(pixels[belt] + rng.uniform(20, 220) + rng.normal(0, 12, 3), 0, 255)
    return painted


def relight(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Other exposure, colour, focus and noise."""
    exposure = 2 ** (rng.uniform(-1.2, 1.05) if rng.random() < 0.3 else rng.normal(0, 0.15))
    saturation = 0.0 if rng.random() < 0.12 else rng.uniform(0.7, 1.3)
    grey = np.tile([0.114, 0.587, 0.299], (3, 1))
    mix = (grey + saturation * (np.eye(3) - grey)) * np.exp(rng.normal(0, 0.06, 3)) * exposure
    pixels = cv2.transform(pixels, mix)
    if rng.random() < 0.3:
        pixels = cv2.LUT(pixels, (255 * np.linspace(0, 1, 256) ** rng.uniform(0.75, 1.35)).astype(np.uint8))
    if rng.random() < 0.25:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 1.6), sigmaY=rng.uniform(0.4, 1.4))
    if rng.random() < 0.1:
        noise = rng.standard_normal((*pixels.shape[:2], 1), np.float32) * rng.uniform(1, 6)
        pixels = np.clip(pixels + noise, 0, 255).astype(np.uint8)
    return pixels
