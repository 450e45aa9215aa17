"""Every architecture by name. Torch is imported only when one is built, so listing them is quick."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from detection.errors import InputError

if TYPE_CHECKING:
    from ultralytics.nn.tasks import BaseModel


class Architecture(NamedTuple):
    summary: str
    build: Callable[[int, bool], "BaseModel"]  # from the number of classes and whether to fetch pretrained weights


def _mobile(classes: int, pretrained: bool) -> "BaseModel":
    from detection.networks.mobile import MobileOBB

    return MobileOBB(classes, pretrained)


def _yolo11n(classes: int, pretrained: bool) -> "BaseModel":
    from ultralytics.nn.tasks import OBBModel

    return OBBModel("yolo11n-obb.yaml", nc=classes, verbose=False)


ARCHITECTURES = {
    "mobile-obb": Architecture("MobileNetV4 from ImageNet under a one-level oriented head", _mobile),
    "yolo11n-obb": Architecture("Ultralytics' stock YOLO11n-OBB, from scratch", _yolo11n),
}


def build_network(architecture: str, classes: int, pretrained: bool = False) -> "BaseModel":
    if architecture not in ARCHITECTURES:
        raise InputError(f"Unknown architecture {architecture!r}. Choose from: {', '.join(ARCHITECTURES)}.")
    return ARCHITECTURES[architecture].build(classes, pretrained)
