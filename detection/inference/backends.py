"""Chooses where a network runs. A back end maps (H, W, 3) BGR windows to (4 + classes + 1, anchors) rows."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from detection.errors import InputError
from detection.imaging.decode import Pixels
from detection.model_file import Model

Rows = NDArray[np.float32]
Backend = Callable[[Pixels], Rows]


class Batching:
    """A back end that is faster when it is given many windows of one size at once, through `many`."""

    def __init__(self, many: Callable[[Sequence[Pixels]], Iterable[Rows]]) -> None:
        self.many = many

    def __call__(self, window: Pixels) -> Rows:
        (rows,) = self.many([window])
        return rows


def choose_device() -> str:
    asked = os.environ.get("KNOTLINE_DEVICE", "").strip().lower() or "auto"
    if asked not in ("auto", "cpu", "cuda"):
        raise InputError(f"KNOTLINE_DEVICE is {asked!r}; it must be auto, cpu or cuda.")
    # Importing torch takes seconds, so it is asked only where an NVIDIA driver is installed.
    if asked == "cuda" or (asked == "auto" and shutil.which("nvidia-smi")):
        from detection.inference.torch_backend import has_cuda

        if has_cuda():
            return "cuda"
        if asked == "cuda":
            raise InputError("KNOTLINE_DEVICE is cuda, but torch finds no CUDA device.")
    return "cpu"


def load_backend(model: Model, device: str) -> Backend:
    if device == "cuda":
        from detection.inference.torch_backend import TorchBackend

        return TorchBackend(model, device, half=True)
    from detection.inference.openvino_backend import OpenVinoBackend

    return OpenVinoBackend(model.graph)
