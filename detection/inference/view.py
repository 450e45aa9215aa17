"""For a converted network that learnt from stretched or upright scans: shows it wood in the way that it knows."""

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.geometry import stretched_boxes
from detection.imaging.decode import Pixels
from detection.imaging.scale import Scale
from detection.inference.backends import Backend, Batching
from detection.inference.windows import padded
from detection.model_file import Card


class View:
    """Between a window, with square pixels and the board along x, and the network's input. Usually they are one."""

    def __init__(self, card: Card) -> None:
        self._mm_per_px = card.mm_per_px
        self.scale = card.input_scale or Scale(card.mm_per_px, card.mm_per_px, "x")
        self.plain = card.input_scale is None

    def _size_px(self, window: Pixels) -> tuple[int, int]:
        """The window's extent along and across the board, in the network's pixels."""
        along_mm, across_mm = np.multiply(window.shape[1::-1], self._mm_per_px)
        return max(1, round(along_mm / self.scale.along)), max(1, round(across_mm / self.scale.across))

    def _turned(self, pixels: Pixels) -> Pixels:
        return cv2.transpose(pixels) if self.scale.length_axis == "y" else pixels

    def resampled(self, window: Pixels) -> Pixels:
        return self._turned(cv2.resize(window, self._size_px(window), interpolation=cv2.INTER_AREA))

    def network_input(self, window: Pixels) -> Pixels:
        return padded(self.resampled(window))

    def rows_in_window(self, rows: NDArray[np.float32], window: Pixels) -> NDArray[np.float32]:
        """The network's output, with its boxes in the window's pixels."""
        stretch = np.diag(np.divide(window.shape[1::-1], self._size_px(window)))
        moved = rows.copy()
        moved[[0, 1, 2, 3, -1]] = stretched_boxes(rows[[0, 1, 2, 3, -1]].T, self.scale.along_first(stretch)).T
        return moved

    def map_in_window(self, values: Pixels, window: Pixels) -> Pixels:
        """Values for each pixel of the network's input, laid over the window."""
        along, across = self._size_px(window)
        return cv2.resize(self._turned(values)[:across, :along], window.shape[1::-1])

    def around(self, backend: Backend) -> Backend:
        if self.plain:
            return backend
        if isinstance(backend, Batching):
            many = backend.many
            return Batching(
                lambda windows: map(self.rows_in_window, many([*map(self.network_input, windows)]), windows)
            )
        return lambda window: self.rows_in_window(backend(self.network_input(window)), window)
