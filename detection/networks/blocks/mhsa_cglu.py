"""MHSA-CGLU: the transformer branch of the oriented paper's PTB."""

from torch import Tensor, nn
from ultralytics.nn.modules import Conv

from detection.networks.blocks.cglu import CGLU

HEAD_CHANNELS = 16


class MHSA(nn.Module):
    """(B, C, H, W) to the same: softmax(QKᵀ / √d) V in each head, over all H·W pixels."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.heads = max(1, channels // HEAD_CHANNELS)
        self.depth = channels // self.heads
        self.qkv = nn.Conv2d(channels, 3 * channels, 1, bias=False)
        self.project = Conv(channels, channels, 1, act=False)

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.qkv(x).reshape(x.shape[0], 3, self.heads, self.depth, -1).unbind(1)
        attention = (q.transpose(2, 3) * self.depth**-0.5 @ k).softmax(-1)
        return self.project((v @ attention.transpose(2, 3)).reshape_as(x))


class MHSACGLU(nn.Module):
    """(B, C, H, W) to the same: X′ = X + MHSA(norm(X)), then X′ + CGLU(norm(X′))."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.attend = nn.Sequential(nn.BatchNorm2d(channels), MHSA(channels))
        self.gate = nn.Sequential(nn.BatchNorm2d(channels), CGLU(channels))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(x)
        return x + self.gate(x)
