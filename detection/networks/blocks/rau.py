"""The recalibration attention unit: equations 1 and 2 of the oriented paper."""

from torch import Tensor, nn


class RAU(nn.Module):
    """Two (B, C, H, W) maps to one: T₁′ ⊙ T₁ + T₂′ ⊙ T₂ ⊙ (1 − T₁′) + T₁, with T₁′ = σ(W_θ T₁) and T₂′ = σ(W_φ T₂).

    The second map fills in where the first is unsure.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.theta, self.phi = nn.Conv2d(channels, channels, 1), nn.Conv2d(channels, channels, 1)

    def forward(self, t1: Tensor, t2: Tensor) -> Tensor:
        gate1, gate2 = self.theta(t1).sigmoid(), self.phi(t2).sigmoid()
        return gate1 * t1 + gate2 * t2 * (1 - gate1) + t1
