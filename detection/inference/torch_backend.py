"""Runs a model's weights with torch, which is the back end for CUDA."""

import threading

import numpy as np
import torch
from numpy.typing import NDArray

from detection.imaging.decode import Pixels
from detection.model_file import Model
from detection.networks.runnable import Runnable


def has_cuda() -> bool:
    return torch.cuda.is_available()


class TorchBackend:
    def __init__(self, model: Model, device: str) -> None:
        self._network = Runnable(model.card.architecture, len(model.card.classes), model.weights).to(device)
        self._device = device
        self._turn = threading.Lock()  # Ultralytics' heads keep the anchors of the last window on the module

    def __call__(self, window: Pixels) -> NDArray[np.float32]:
        with self._turn, torch.inference_mode():
            return self._network(torch.from_numpy(window[None]).to(self._device))[0].cpu().numpy()
