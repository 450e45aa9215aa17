"""Tells the same picture when it is renamed, resized or mirrored, so that reference images stay out of training."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from detection.imaging.decode import decode, memory_for, read_header

_CELLS = 16
FINGERPRINT_BYTES = _CELLS**2
_SAME_FROM = 0.93  # correlation
_AT_ONCE = 2000
_MIRRORINGS: tuple[tuple[int, ...], ...] = ((), (1,), (2,), (1, 2))  # the axes that are turned over


def fingerprint(data: bytes) -> bytes:
    header = read_header(data)
    with memory_for(header):
        pixels = decode(data, min(header.width_px, header.height_px) / (8 * _CELLS))
        cells = cv2.resize(pixels[..., 1].astype(np.float32), (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    # Edges and grain run on from frame to frame. What is left without them belongs to this picture alone.
    cells -= np.median(cells, 0)
    cells -= np.median(cells, 1, keepdims=True)
    cells = cv2.Laplacian(cells, cv2.CV_32F)
    return (127 * np.tanh(cells / (2 * np.median(np.abs(cells)) + 1e-3))).round().astype(np.int8).tobytes()


def find_twins(ours: Sequence[bytes], theirs: Sequence[bytes]) -> dict[int, int]:
    """For each of our pictures that is among theirs, its place there. Blank pictures have no twins."""
    twins: dict[int, int] = {}
    others = _unit_rows(theirs)
    for start, axes in product(range(0, len(ours) if theirs else 0, _AT_ONCE), _MIRRORINGS):
        mirrored = np.flip(_unit_rows(ours[start : start + _AT_ONCE]).reshape(-1, _CELLS, _CELLS), axes)
        for other in range(0, len(others), 10 * _AT_ONCE):
            alike = mirrored.reshape(-1, FINGERPRINT_BYTES) @ others[other : other + 10 * _AT_ONCE].T
            matched = np.flatnonzero(alike.max(1) >= _SAME_FROM).tolist()
            twins |= {start + at: other + int(alike[at].argmax()) for at in matched}
    return twins


def _unit_rows(fingerprints: Sequence[bytes]) -> np.typing.NDArray[np.float32]:
    rows = np.frombuffer(b"".join(fingerprints), np.int8).reshape(-1, FINGERPRINT_BYTES).astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)
