"""Modulated deformable convolution, DCNv2 (Zhu et al., 2019): equation 8 of the deformable paper."""

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Conv

from detection.networks.blocks.sampling import pixel_positions, sample

TAPS = 9


class DCN(nn.Module):
    """(B, C, H, W) to (B, C', H, W): Y(p) = Σ w(pₙ) X(p + pₙ + Δpₙ) Δmₙ over 3 × 3 taps, then batch norm and SiLU.

    One `grid_sample` reads all nine taps into (B, 9C, H, W), and w is a 1 × 1 convolution over those. On a CPU
    that is several times faster than torchvision's `deform_conv2d`, and it exports.
    """

    def __init__(self, c_in: int, c_out: int) -> None:
        super().__init__()
        self.predict = nn.Conv2d(c_in, 3 * TAPS, 3, padding=1)  # Δy, Δx and the logit of Δm
        for parameter in self.predict.parameters():
            nn.init.zeros_(parameter)  # it starts as a plain convolution
        self.weigh = Conv(TAPS * c_in, c_out, 1)

    def forward(self, x: Tensor) -> Tensor:
        batch, channels, height, width = x.shape
        dy, dx, logit = self.predict(x).chunk(3, 1)
        rows, columns = pixel_positions(x)
        tap = torch.arange(TAPS, device=x.device)[:, None, None]
        at_y, at_x = rows + (tap // 3 - 1) + dy, columns + (tap % 3 - 1) + dx
        taps = sample(x, at_y.flatten(1, 2), at_x.flatten(1, 2), "zeros") * logit.sigmoid().flatten(1, 2)[:, None]
        return self.weigh(taps.reshape(batch, channels * TAPS, height, width))
