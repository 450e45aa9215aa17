"""Large-small receptive-field attention convolution, LSRFAConv: equations 5 and 6 of the oriented paper."""

from torch import Tensor, nn
from ultralytics.nn.modules import DWConv

from detection.networks.blocks.rfa import K, RFAConv, field_features


class LSRFAConv(RFAConv):
    """(B, C, H, W) to (B, C′, H′, W′): RFAConv, whose F becomes F_L ⊙ G′ + F_S ⊙ (1 − G′).

    The position weights and the small-kernel branch F_S are RFAConv's. The large-kernel branch F_L sees 9 × 9
    pixels, and the gate G = σ(Conv₁(GAP(X))), of shape (B, C, 1, 1), is repeated k² times to give G′.
    """

    def __init__(self, c_in: int, c_out: int, stride: int = 1) -> None:
        super().__init__(c_in, c_out, stride)
        self.large = nn.Sequential(DWConv(c_in, c_in, 3), DWConv(c_in, c_in, 3, d=2), field_features(c_in, stride))
        self.gate = nn.Conv2d(c_in, c_in, 1)

    def features(self, x: Tensor) -> Tensor:
        gate = self.gate(x.mean((2, 3), keepdim=True)).sigmoid().repeat_interleave(K * K, 1)
        small = self.small(x)
        return small + gate * (self.large(x) - small)
