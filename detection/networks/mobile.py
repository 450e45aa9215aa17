"""`mobile-obb`: an ImageNet backbone from timm, a top-down neck and one output level."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate
from ultralytics.nn.tasks import BaseModel

from detection.errors import InputError
from detection.networks.ellipse_head import EllipseHead, conv
from detection.networks.ellipse_loss import EllipseLoss

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
CHANNELS = 64


def _backbone(pretrained: bool) -> Any:
    try:
        return timm.create_model(BACKBONE, pretrained=pretrained)
    except Exception as error:  # timm passes on whatever the hub's client raises, and those share no base class
        if not pretrained:
            raise
        raise InputError(
            f"The ImageNet weights for {BACKBONE} could not be downloaded ({type(error).__name__}). "
            "Connect this machine to huggingface.co, or train from scratch with --no-pretrained."
        ) from error


class GrainBlock(nn.Module):
    """(B, C, H, W) to the same: a residual block that looks far along the grain, where cracks run."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.mix = nn.Sequential(conv(channels, channels, (1, 9), groups=channels), conv(channels, channels, 3))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.mix(x)


class Body(nn.Module):
    """(B, 3, H, W) RGB in 0..1 to one (B, 64, H/8, W/8) map that holds strides 4 to 32."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        net = _backbone(pretrained)
        self.stem = nn.Sequential(net.conv_stem, net.bn1)
        self.stages = nn.ModuleList(list(net.blocks)[:4])  # the fifth only widens for ImageNet's classifier
        self.from_32 = conv(128, 96)
        self.from_16 = conv(96, 96)
        self.at_16 = nn.Sequential(GrainBlock(96), conv(96, CHANNELS))
        self.from_8 = conv(64, CHANNELS)
        self.from_4 = conv(32, CHANNELS, 3, stride=2)
        self.at_8 = GrainBlock(CHANNELS)

    def forward(self, x: Tensor) -> list[Tensor]:
        p2 = self.stages[0](self.stem((x - 0.45) / 0.225))
        p3 = self.stages[1](p2)
        p4 = self.stages[2](p3)
        p5 = self.stages[3](p4)
        p4 = self.at_16(self.from_16(p4) + interpolate(self.from_32(p5), scale_factor=2.0))
        return [self.at_8(self.from_8(p3) + self.from_4(p2) + interpolate(p4, scale_factor=2.0))]


class MobileOBB(BaseModel):
    def __init__(self, classes: int, pretrained: bool) -> None:
        super().__init__()
        self.model = nn.Sequential(Body(pretrained), EllipseHead(classes, CHANNELS, stride=8))
        self.stride = torch.tensor([8.0])

    def predict(self, x: Tensor, *args: object, **kwargs: object) -> Tensor:
        return self.model(x)

    def init_criterion(self) -> EllipseLoss:
        return EllipseLoss(self)
