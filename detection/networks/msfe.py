"""`msfe-obb`: YOLO11n-OBB with the blocks of the oriented paper, each behind a switch."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import nn
from ultralytics.nn.modules import OBB, C3k2, Conv
from ultralytics.utils.torch_utils import initialize_weights

from detection.networks.blocks.lsrfa import LSRFAConv
from detection.networks.blocks.ptb import CSPPTB
from detection.networks.blocks.recalibration_fpn import RecalibrationFPN
from detection.networks.blocks.rfa import RFAConv
from detection.networks.yolo import Yolo, start_head

# Layers of Ultralytics' yolo11-obb.yaml.
TO_P3_P4_AND_P5 = (3, 5, 7)
C3K2_FROM_P4 = (6, 8, 13, 19, 22)  # attention costs the square of the pixels, so finer levels keep C3k2
BACKBONE_END = 10
# By pyramid level: the backbone's layer and its channels, then the neck's channels.
LEVELS = {2: (2, 64, 32), 3: (4, 128, 64), 4: (6, 128, 128), 5: (10, 256, 256), 6: (11, 256, 256)}


class _Head(OBB):
    legacy = False  # YOLO11's depthwise class branch, whichever model Ultralytics parsed last


def build_msfe(classes: int, ptb: bool, field: Literal["rfa", "lsrfa"] | None, levels: Sequence[int]) -> Yolo:
    """`levels` are those of the Recalibration FPN and its heads; with none, the stock neck stays."""
    network = Yolo("yolo11n-obb", classes)
    layers = network.model
    if ptb:
        for at in C3K2_FROM_P4:
            network.put(at, CSPPTB(layers[at].cv1.conv.in_channels, layers[at].cv2.conv.out_channels))
    if field:
        block = LSRFAConv if field == "lsrfa" else RFAConv
        for at in TO_P3_P4_AND_P5:
            network.put(at, block(layers[at].conv.in_channels, layers[at].conv.out_channels, stride=2))
    if levels:
        _recalibrate(network, classes, ptb, levels)
    initialize_weights(network)
    return network


def _recalibrate(network: Yolo, classes: int, ptb: bool, levels: Sequence[int]) -> None:
    def stage(level: int) -> nn.Module:
        width = LEVELS[level][2]
        return CSPPTB(width, width) if ptb and level >= 4 else C3k2(width, width, c3k=level >= 5)

    sources, channels, widths = zip(*(LEVELS[level] for level in levels), strict=True)
    network.model = network.model[: BACKBONE_END + 1]
    if 6 in levels:
        network.put(len(network.model), nn.Sequential(Conv(channels[-2], channels[-1], 3, 2), stage(6)))
    network.put(len(network.model), RecalibrationFPN(channels, widths, lambda at: stage(levels[at])), list(sources))
    head = _Head(classes, ch=widths)
    network.stride = head.stride = torch.tensor([2.0**level for level in levels])
    head.bias_init()
    start_head(head)
    network.put(len(network.model), head)
