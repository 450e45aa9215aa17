"""Efficient Channel Attention (Wang et al., 2020): equations 5 and 6 of the deformable paper."""

import math

from torch import Tensor, nn


def kernel_size(channels: int, gamma: int = 2, b: int = 1) -> int:
    """k = |log2(C) / γ + b / γ|_odd. A tie between two odd numbers goes to the larger."""
    return int((math.log2(channels) + b) / gamma) | 1


class ECA(nn.Module):
    """(B, C, H, W) to the same: X ⊙ σ(Conv1D_k(GAP(X))), where the convolution runs along the channels."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        k = kernel_size(channels)
        self.conv = nn.Conv1d(1, 1, k, padding=k // 2, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        omega = self.conv(x.mean((2, 3))[:, None]).sigmoid()
        return x * omega[:, 0, :, None, None]
