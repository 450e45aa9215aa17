"""C2f-ECA, C2f-DCN and C2f-DCN-EMA: YOLOv8's C2f with the second convolution of each bottleneck changed."""

from collections.abc import Callable

from torch import nn
from ultralytics.nn.modules import C2f

from detection.networks.blocks.dcn import DCN


def refit(block: C2f, deformable: bool, attention: Callable[[int], nn.Module] | None) -> None:
    """Each (B, c, H, W) bottleneck becomes [x +] attention(DCN(conv₃(x))), with either part optional."""
    for bottleneck in block.m:
        second = DCN(block.c, block.c) if deformable else bottleneck.cv2
        bottleneck.cv2 = nn.Sequential(second, attention(block.c)) if attention else second
