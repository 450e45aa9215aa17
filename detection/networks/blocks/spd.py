"""SPD-Conv (Sunkara and Luo, 2022): halves the resolution without skipping a pixel."""

from torch import Tensor, nn
from ultralytics.nn.modules import Conv


class SPDConv(nn.Module):
    """(B, C, H, W) to (B, 4C, H/2, W/2) by moving each 2 × 2 cell into the channels, then to (B, C', H/2, W/2)."""

    def __init__(self, c_in: int, c_out: int) -> None:
        super().__init__()
        self.space_to_depth = nn.PixelUnshuffle(2)
        self.conv = Conv(4 * c_in, c_out, 1)  # the only kernel that gives the fall in parameters of the paper's Table 2

    def forward(self, x: Tensor) -> Tensor:
        return self.conv(self.space_to_depth(x))
