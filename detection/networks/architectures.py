"""Every architecture by name. Torch is imported only when one is built, so listing them is quick."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from detection.errors import InputError

if TYPE_CHECKING:
    from ultralytics.nn.tasks import BaseModel


class Architecture(NamedTuple):
    summary: str
    build: Callable[[int, bool], "BaseModel"]  # from the number of classes and whether to fetch pretrained weights
    oriented: bool = True  # if not, every box has angle 0 and angle error does not apply


def _mobile(classes: int, pretrained: bool) -> "BaseModel":
    from detection.networks.mobile import MobileOBB

    return MobileOBB(classes, pretrained)


def _stock(name: str) -> Architecture:
    def build(classes: int, pretrained: bool) -> "BaseModel":
        from detection.networks.yolo import Yolo

        return Yolo(name, classes)

    return Architecture(f"Ultralytics' {name}, from scratch", build, oriented=name.endswith("-obb"))


def _msfe(ptb: bool = False, field: Literal["rfa", "lsrfa"] | None = None, levels: str = "") -> Architecture:
    def build(classes: int, pretrained: bool) -> "BaseModel":
        from detection.networks.msfe import build_msfe

        return build_msfe(classes, ptb, field, [int(level) for level in levels])

    parts = ptb and "CSP-PTB", field and f"{field.upper()}Conv", levels and f"Recalibration FPN P{levels}"
    return Architecture(f"YOLO11n-OBB with {', '.join(part for part in parts if part)}", build)


def _deformable(scale: str, steps: int) -> Architecture:
    """Each row of the paper's Table 2 takes one more step than the row above."""

    def build(classes: int, pretrained: bool) -> "BaseModel":
        from detection.networks.deformable import build_deformable

        return build_deformable(
            classes, scale, dcn=steps > 0, attention=steps > 1, resampling=steps > 2, siou=steps > 3
        )

    parts = ("DCNv2", "ECA, EMA", "SPD-Conv, DySample", "SIoU")[:steps]
    return Architecture(f"YOLOv8{scale} with {', '.join(parts)}", build, oriented=False)


_SCALE_SUFFIXES = {"n": "", "s": "-s", "m": "-m", "l": "-l", "x": "-x"}
_DEFORMABLE_ROWS = ("deformable-dcn", "deformable-dcn-attention", "deformable-ciou", "deformable")
_ORIENTED_PEERS = ("yolov8n-obb", "yolov10n-obb", "yolo11n-obb", "yolo12n-obb")
_ALIGNED_PEERS = ("yolov3", "yolov5m", "yolov8m", "yolov10m", "yolo11m", "yolo12m", "yolo26m")

ARCHITECTURES = {
    "mobile-obb": Architecture("MobileNetV4 from ImageNet under a one-level oriented head", _mobile),
    "msfe-obb": _msfe(ptb=True, field="lsrfa", levels="2345"),
    "msfe-ptb": _msfe(ptb=True),
    "msfe-lsrfa": _msfe(field="lsrfa"),
    "msfe-fpn": _msfe(levels="2345"),
    "msfe-ptb-lsrfa": _msfe(ptb=True, field="lsrfa"),
    "msfe-ptb-fpn": _msfe(ptb=True, levels="2345"),
    "msfe-lsrfa-fpn": _msfe(field="lsrfa", levels="2345"),
    "msfe-rfa": _msfe(field="rfa"),
    "msfe-fpn-p345": _msfe(levels="345"),
    "msfe-fpn-p3456": _msfe(levels="3456"),
    **{
        row + suffix: _deformable(scale, steps)
        for scale, suffix in _SCALE_SUFFIXES.items()
        for steps, row in enumerate(_DEFORMABLE_ROWS, 1)
    },
    **{name: _stock(name) for name in (*_ORIENTED_PEERS, *(f"yolov8{s}" for s in _SCALE_SUFFIXES), *_ALIGNED_PEERS)},
}

# Ultralytics' own networks. Each can be trained or converted; only the papers' peers among them are listed above.
STOCK = (
    *(
        f"yolo{family}{scale}{task}"
        for family in ("v8", "11", "12", "26")
        for scale in "nsmlx"
        for task in ("", "-obb")
    ),
    *(f"yolov5{scale}" for scale in "nsmlx"),
    *(f"yolov10{scale}" for scale in "nsmblx"),
    "yolov3",
)

# The rows of the papers' tables, baseline first, for `ablate`.
STUDIES = {
    "msfe-modules": (
        *("yolo11n-obb", "msfe-ptb", "msfe-lsrfa", "msfe-fpn"),
        *("msfe-ptb-lsrfa", "msfe-ptb-fpn", "msfe-lsrfa-fpn", "msfe-obb"),
    ),
    "msfe-convolutions": ("yolo11n-obb", "msfe-rfa", "msfe-lsrfa"),
    "msfe-levels": ("yolo11n-obb", "msfe-fpn-p345", "msfe-fpn-p3456", "msfe-fpn"),
    "msfe-peers": (*_ORIENTED_PEERS, "msfe-obb"),
    **{
        f"deformable-modules{suffix}": (f"yolov8{scale}", *(row + suffix for row in _DEFORMABLE_ROWS))
        for scale, suffix in _SCALE_SUFFIXES.items()
    },
    "deformable-peers": (*_ALIGNED_PEERS, "deformable-m"),
}


def find_architecture(name: str) -> Architecture:
    if name in STOCK:
        return _stock(name)
    if name not in ARCHITECTURES:
        raise InputError(f"Unknown architecture {name!r}. `knotline models` lists them.")
    return ARCHITECTURES[name]


def build_network(architecture: str, classes: int, pretrained: bool = False) -> "BaseModel":
    return find_architecture(architecture).build(classes, pretrained)
