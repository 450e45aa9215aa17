"""Efficient Multi-Scale Attention (Ouyang et al., 2023): equations 9 and 10 of the deformable paper."""

from torch import Tensor, nn


class EMA(nn.Module):
    """(B, C, H, W) to the same. Each of G groups of channels, (B·G, C/G, H, W), is weighed by one map:

    X₁ = norm(X ⊙ σ(conv₁(zᴴ)) ⊙ σ(conv₁(zᵂ))), with zᴴ and zᵂ the means of each row and column
    X₃ = conv₃(X)
    Y = X ⊙ σ(softmax(GAP(X₁)) · X₃ + softmax(GAP(X₃)) · X₁), where · sums over the channels
    """

    def __init__(self, channels: int, groups: int = 8) -> None:
        super().__init__()
        self.width = channels // groups
        self.conv1 = nn.Conv2d(self.width, self.width, 1)
        self.conv3 = nn.Conv2d(self.width, self.width, 3, padding=1)
        self.norm = nn.GroupNorm(self.width, self.width)

    def forward(self, features: Tensor) -> Tensor:
        x = features.reshape(-1, self.width, features.shape[2], features.shape[3])
        by_row, by_column = self.conv1(x.mean(3, keepdim=True)), self.conv1(x.mean(2, keepdim=True))
        x1, x3 = self.norm(x * by_row.sigmoid() * by_column.sigmoid()), self.conv3(x)
        across = _channel_shares(x1) * x3 + _channel_shares(x3) * x1
        return (x * across.sum(1, keepdim=True).sigmoid()).reshape_as(features)


def _channel_shares(x: Tensor) -> Tensor:
    return x.mean((2, 3), keepdim=True).softmax(1)
