"""The Recalibration FPN: YOLO11's two-way neck with an SBA wherever it resized and concatenated."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from torch import Tensor, nn

from detection.networks.blocks.sba import SBA


class RecalibrationFPN(nn.Module):
    """Backbone maps, finest first, to maps of the same sizes with `widths` channels.

    `refine(at)` makes the block that follows each SBA at the level with that index.
    """

    def __init__(self, channels: Sequence[int], widths: Sequence[int], refine: Callable[[int], nn.Module]) -> None:
        super().__init__()
        top_down = [*widths[:-1], channels[-1]]  # the deepest map starts the way down unchanged
        pairs = list(pairwise(range(len(channels))))
        self.down = nn.ModuleList(SBA(channels[at], top_down[up], widths[at], top_down=True) for at, up in pairs)
        self.up = nn.ModuleList(SBA(widths[at], top_down[up], widths[up], top_down=False) for at, up in pairs)
        self.after_down = nn.ModuleList(refine(at) for at, _ in pairs)
        self.after_up = nn.ModuleList(refine(up) for _, up in pairs)

    def forward(self, backbone: list[Tensor]) -> list[Tensor]:
        maps = list(backbone)
        for at in reversed(range(len(maps) - 1)):
            maps[at] = self.after_down[at](self.down[at](maps[at], maps[at + 1]))
        for at in range(len(maps) - 1):
            maps[at + 1] = self.after_up[at](self.up[at](maps[at], maps[at + 1]))
        return maps
