"""The partially transformer block and its cross-stage form, CSP-PTB: equation 4 of the oriented paper."""

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Bottleneck, C2f, Conv

from detection.networks.blocks.mhsa_cglu import MHSACGLU

TRANSFORMER_SHARE = 0.25


class PTB(nn.Module):
    """(B, C, H, W) to the same: Conv₁(CNN(X_cnn) ∥ MHSA-CGLU(X_tran)), where X_tran is a quarter of the channels."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        attended = int(channels * TRANSFORMER_SHARE)
        self.split = [channels - attended, attended]
        self.cnn = Bottleneck(channels - attended, channels - attended)
        self.transformer = MHSACGLU(attended)
        self.fuse = Conv(channels, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        x_cnn, x_tran = x.split(self.split, 1)
        return self.fuse(torch.cat((self.cnn(x_cnn), self.transformer(x_tran)), 1))


class CSPPTB(C2f):
    """(B, C, H, W) to (B, C′, H, W): C3k2's cross-stage split and merge, around PTBs."""

    def __init__(self, c_in: int, c_out: int, repeats: int = 1) -> None:
        super().__init__(c_in, c_out, repeats)
        self.m = nn.ModuleList(PTB(self.c) for _ in range(repeats))
