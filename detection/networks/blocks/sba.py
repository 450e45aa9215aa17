"""Selective boundary aggregation: equation 3 of the oriented paper."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate
from ultralytics.nn.modules import Conv

from detection.networks.blocks.rau import RAU

CHANNELS = 32


class SBA(nn.Module):
    """A shallow (B, Cₐ, 2H, 2W) and a deep (B, C_b, H, W) map to Conv₃(RAU(Fᵃ, Fᵇ) ∥ RAU(Fᵇ, Fᵃ)).

    Both are first reduced to 32 channels. The result has the shallow map's size on the way down the pyramid
    (`top_down`), and the deep map's on the way back. Pooling has the backbone's kernel and stride, so that
    odd sides, as P6 meets, come out alike.
    """

    def __init__(self, c_shallow: int, c_deep: int, c_out: int, top_down: bool) -> None:
        super().__init__()
        self.top_down = top_down
        self.reduce_shallow, self.reduce_deep = Conv(c_shallow, CHANNELS, act=False), Conv(c_deep, CHANNELS, act=False)
        self.for_shallow, self.for_deep = RAU(CHANNELS), RAU(CHANNELS)
        self.conv = Conv(2 * CHANNELS, c_out, 3, act=nn.ReLU(inplace=True))

    def forward(self, shallow: Tensor, deep: Tensor) -> Tensor:
        a = self.reduce_shallow(shallow if self.top_down else avg_pool2d(shallow, 3, 2, 1))
        b = self.reduce_deep(deep)
        if self.top_down:
            b = interpolate(b, size=a.shape[2:])
        return self.conv(torch.cat((self.for_shallow(a, b), self.for_deep(b, a)), 1))
