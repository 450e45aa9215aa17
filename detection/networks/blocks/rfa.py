"""Receptive-field attention convolution, RFAConv (Zhang et al., 2023)."""

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Conv

K = 3


def field_features(channels: int, stride: int) -> nn.Module:
    """(B, C, H, W) to (B, C·k², H′, W′): k² small kernels for each channel, with batch norm and ReLU."""
    return Conv(channels, channels * K * K, K, stride, g=channels, act=nn.ReLU(inplace=True))


class RFAConv(nn.Module):
    """(B, C, H, W) to (B, C′, H′, W′): Conv(softmax_k²(W) ⊙ F), with W = Conv₁(AvgPool(X)) grouped by channel.

    The papers lay each pixel's k² values out as a k × k tile and convolve with kernel and stride k. The tiles do
    not overlap, so that is this 1 × 1 convolution over C·k² channels, without the copy.
    """

    def __init__(self, c_in: int, c_out: int, stride: int = 1) -> None:
        super().__init__()
        self.pool = nn.AvgPool2d(K, stride, K // 2)
        self.position = nn.Parameter(torch.empty(K * K, c_in).uniform_(-1, 1))  # the grouped 1 × 1 convolution
        self.small = field_features(c_in, stride)
        self.output = Conv(c_in * K * K, c_out, 1)

    def position_weights(self, x: Tensor) -> Tensor:
        """softmax_k²(W), of shape (B, C·k², H′, W′). Keeping the channels innermost makes it far quicker on a CPU."""
        pooled = self.pool(x).permute(0, 2, 3, 1)[:, :, :, None]
        weights = (pooled * self.position.to(pooled.dtype)).softmax(3)
        return weights.transpose(3, 4).flatten(3).permute(0, 3, 1, 2)

    def features(self, x: Tensor) -> Tensor:
        """F, of shape (B, C·k², H′, W′)."""
        return self.small(x)

    def forward(self, x: Tensor) -> Tensor:
        return self.output(self.position_weights(x) * self.features(x))
