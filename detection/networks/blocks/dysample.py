"""DySample (Liu et al., 2023): upsampling as sampling at learnt points, in its "LP" form with a static scope."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pixel_shuffle

from detection.networks.blocks.sampling import pixel_positions, sample

SCOPE = 0.25  # keeps the points of neighbouring pixels from crossing


class DySample(nn.Module):
    """(B, C, H, W) to (B, C, 2H, 2W): X read at G + 0.25 · shuffle(linear(X)), where G is the bilinear grid.

    Each group of channels has its own offsets.
    """

    def __init__(self, channels: int, groups: int = 4) -> None:
        super().__init__()
        self.groups = groups
        self.linear = nn.Conv2d(channels, groups * 2 * 4, 1)  # Δy and Δx for each of a pixel's four children
        for parameter in self.linear.parameters():
            nn.init.normal_(parameter, std=0.001)  # it starts as bilinear upsampling

    def forward(self, x: Tensor) -> Tensor:
        batch, channels, height, width = x.shape
        offsets = SCOPE * pixel_shuffle(self.linear(x), 2).reshape(batch * self.groups, 2, 2 * height, 2 * width)
        rows, columns = ((position - 0.5) / 2 for position in pixel_positions(offsets))
        dy, dx = torch.unbind(offsets, 1)
        grouped = x.reshape(batch * self.groups, channels // self.groups, height, width)
        return sample(grouped, rows + dy, columns + dx, "border").reshape(batch, channels, 2 * height, 2 * width)
