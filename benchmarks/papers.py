"""Times the papers' networks in the CPU runtime that ships against the same weights in plain torch."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import torch

from detection.imaging.decode import Pixels
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale
from detection.inference.openvino_backend import OpenVinoBackend
from detection.inference.torch_backend import TorchBackend
from detection.inference.windows import padded
from detection.model_file import find_model, read_model
from detection.threads import CORES, in_parallel

SCALE = Scale(0.06, 0.15, "y")
ROUNDS = 3


def windows_per_second(run: Callable[[Sequence[Pixels]], Iterable[object]], windows: Sequence[Pixels]) -> float:
    fastest = 0.0
    for _ in range(ROUNDS):
        started = time.perf_counter()
        fastest = max(fastest, sum(1 for _ in run(windows)) / (time.perf_counter() - started))
    return fastest


def compare_with_torch(frames: Sequence[Path]) -> None:
    """The network alone, a frame a window. Torch has every core, and is credited with the better of two ways."""
    torch.set_num_threads(CORES)
    for name in ("msfe-obb", "deformable"):
        model = read_model(find_model(name))
        windows = [padded(load_image(frame.read_bytes(), SCALE, model.card.mm_per_px).pixels) for frame in frames]
        in_torch = TorchBackend(model, "cpu")
        plain = max(windows_per_second(partial(map, in_torch), windows), windows_per_second(in_torch.many, windows))
        shipped = windows_per_second(partial(in_parallel, OpenVinoBackend(model.graph)), windows)
        print(f"{f'network alone, {name}':<28}{shipped:6.1f} frames/s  {shipped / plain:.2f}× torch's {plain:.1f}")
