"""Runs a model's weights with torch, which is the back end for CUDA."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from detection.imaging.decode import Pixels
from detection.inference.backends import Batching, Rows
from detection.model_file import Model
from detection.networks.runnable import Runnable

BATCH_PX = 4_000_000  # a 4.8 m side at the default scale, and a bound on the device's memory


def has_cuda() -> bool:
    return torch.cuda.is_available()


class TorchBackend(Batching):
    """With `half`, layers run in float16. Boxes do not: past 256 px it has no step finer than a quarter pixel."""

    def __init__(self, model: Model, device: str, half: bool = False) -> None:
        super().__init__(self._run)
        self._network = Runnable(model.card.architecture, len(model.card.classes), model.weights).to(device)
        self._device, self._half = device, half
        self._turn = threading.Lock()  # Ultralytics' heads keep the anchors of the last window on the module
        _decode_in_float32(self._network.network.model[-1], device)

    def _run(self, windows: Sequence[Pixels]) -> Iterator[Rows]:
        count = max(1, BATCH_PX // windows[0][..., 0].size)
        for start in range(0, len(windows), count):
            batch = torch.from_numpy(np.stack(windows[start : start + count]))
            with self._turn, torch.inference_mode(), torch.autocast(self._device, torch.float16, self._half):
                rows = self._network(batch.to(self._device)).float().cpu().numpy()
            yield from rows


def _decode_in_float32(head: Any, device: str) -> None:
    """For Ultralytics' heads, which make their anchors in the type of the features. `EllipseHead` sees to it itself."""
    decode = head._inference

    def exactly(outputs: dict[str, Any]) -> torch.Tensor:
        exact = {name: value.float() for name, value in outputs.items() if name != "feats"}
        with torch.autocast(device, enabled=False):
            return decode(exact | {"feats": [level[:, :1].float() for level in outputs["feats"]]})

    head._inference = exactly
