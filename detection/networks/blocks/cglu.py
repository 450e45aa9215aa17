"""The Convolutional Gated Linear Unit of TransNeXt (Shi, 2024)."""

from torch import Tensor, nn
from torch.nn.functional import gelu


class CGLU(nn.Module):
    """(B, C, H, W) to the same: W₃(GELU(DWConv₃(W₁X)) ⊙ W₂X). Each pixel's gate sees its neighbours."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        hidden = 8 * channels // 3  # as many weights as the usual fourfold MLP
        self.expand = nn.Conv2d(channels, 2 * hidden, 1)
        self.depthwise = nn.Conv2d(hidden, hidden, 3, padding=1, groups=hidden)
        self.reduce = nn.Conv2d(hidden, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.expand(x).chunk(2, 1)
        return self.reduce(gelu(self.depthwise(gate)) * value)
