"""A trained network as both back ends run it."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from detection.networks.architectures import build_network, find_architecture


class Runnable(nn.Module):
    """(B, H, W, 3) BGR bytes to (B, 4 + classes + 1, anchors): centre, size, class scores and angle."""

    def __init__(self, architecture: str, classes: int, weights: dict[str, NDArray[Any]]) -> None:
        super().__init__()
        self.network = build_network(architecture, classes)
        self.network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        head = self.network.model[-1]
        head.export = head.dynamic = True  # one output tensor, for windows of any size
        self.oriented = find_architecture(architecture).oriented
        self.eval()

    def forward(self, windows: Tensor) -> Tensor:
        rows = self.network(windows.permute(0, 3, 1, 2).float()[:, [2, 1, 0]] / 255)
        return rows if self.oriented else torch.cat((rows, torch.zeros_like(rows[:, :1])), 1)
