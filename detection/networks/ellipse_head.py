"""An oriented-box head that has no angle wrap and can place a box beside its anchor.

Ultralytics' head predicts four non-negative distances from the anchor, so a 2 mm crack that passes between
two anchors cannot be drawn. Its angle also jumps where width and height swap. This head predicts the
matrix logarithm of the ellipse in the box, which varies smoothly with the shape.
"""

import math

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import OBB, Conv


def conv(c_in: int, c_out: int, kernel: int | tuple[int, int] = 1, stride: int = 1, groups: int = 1) -> nn.Module:
    """Convolution, batch norm and ReLU, which int8 kernels fuse and SiLU's do not."""
    return Conv(c_in, c_out, kernel, stride, g=groups, act=nn.ReLU(inplace=True))


def decode_boxes(raw: Tensor, anchors: Tensor) -> Tensor:
    """(B, 5, A) outputs and (1, 2, A) anchors to (B, 5, A) centre x, y, long side, short side, angle.

    With outputs (u, v, s, a, b) the box's shape matrix is M = exp([[s + a, b], [b, s - a]]), whose
    eigenvalues are its sides, and its centre is anchor + (M / 2 + I) (u, v). Lengths are in grid cells.
    """
    u, v, s, a, b = raw.unbind(1)
    b = b / 2  # a crack's angle needs finer steps than its length
    stretch = (a * a + b * b + 1e-8).sqrt()
    long, short = (s + stretch).clamp(max=6).exp(), (s - stretch).clamp(-4, 6).exp()
    mean, spread = (long + short) / 4 + 1, (long - short) / (4 * stretch)
    x = anchors[:, 0] + (mean + spread * a) * u + spread * b * v
    y = anchors[:, 1] + spread * b * u + (mean - spread * a) * v
    return torch.stack((x, y, long, short, torch.atan2(b, a + 1e-6) / 2), 1)


class EllipseHead(OBB):
    """One level of (B, C, H, W) features to Ultralytics' (B, 4 + classes + 1, H·W) output."""

    def __init__(self, classes: int, channels: int, stride: int) -> None:
        super().__init__(classes, reg_max=1, ch=(channels,))
        self.stride = torch.tensor([float(stride)])
        box, score = nn.Conv2d(channels, 5, 1), nn.Conv2d(channels, classes, 1)
        nn.init.normal_(box.weight, std=0.01)
        box.bias = nn.Parameter(torch.tensor([0.0, 0.0, 1.0, 0.0, 0.0]))
        score.bias = nn.Parameter(torch.full((classes,), math.log(1e-3)))
        self.cv2 = nn.ModuleList([nn.Sequential(conv(channels, channels, 3), box)])
        self.cv3 = nn.ModuleList([nn.Sequential(conv(channels, channels, 3), score)])
        self.cv4 = nn.ModuleList()

    def forward(self, x: list[Tensor]) -> Tensor | dict[str, Tensor]:
        (features,) = x
        raw = self.cv2[0](features).float()
        scores = self.cv3[0](features).float().flatten(2)
        rows, columns = (torch.arange(n, device=raw.device) + 0.5 for n in raw.shape[2:])
        anchors = torch.stack(torch.meshgrid(rows, columns, indexing="ij")[::-1]).flatten(1)[None]
        boxes, angle = decode_boxes(raw.flatten(2), anchors).split((4, 1), 1)
        boxes = boxes * self.stride
        if self.training:
            return {"boxes": torch.cat((boxes, angle), 1), "scores": scores, "anchors": anchors[0].T * self.stride}
        return torch.cat((boxes, scores.sigmoid(), angle), 1)
