"""`deformable`: YOLOv8 with the blocks of the deformable paper, each behind a switch."""

from ultralytics.utils.torch_utils import initialize_weights

from detection.networks.blocks.c2f import refit
from detection.networks.blocks.dysample import DySample
from detection.networks.blocks.eca import ECA
from detection.networks.blocks.ema import EMA
from detection.networks.blocks.spd import SPDConv
from detection.networks.yolo import Yolo

# Layers of Ultralytics' yolov8.yaml.
SHALLOW_C2F, DEEP_C2F, NECK_C2F = (2, 4), (6, 8), (12, 15, 18, 21)
TO_P3_AND_P4, UPSAMPLING = (3, 5), (10, 13)


def build_deformable(classes: int, scale: str, dcn: bool, attention: bool, resampling: bool, siou: bool) -> Yolo:
    """`attention` is ECA and EMA, and `resampling` is SPD-Conv and DySample, as the paper's Table 2 pairs them."""
    network = Yolo(f"yolov8{scale}", classes, siou)
    layers = network.model
    for at in SHALLOW_C2F:
        refit(layers[at], deformable=False, attention=ECA if attention else None)
    for at in DEEP_C2F:
        refit(layers[at], deformable=dcn, attention=None)
    for at in NECK_C2F:
        refit(layers[at], deformable=dcn, attention=EMA if attention else None)
    if resampling:
        for at in TO_P3_AND_P4:
            network.put(at, SPDConv(layers[at].conv.in_channels, layers[at].conv.out_channels))
        for at in UPSAMPLING:
            network.put(at, DySample(layers[at - 1].cv2.conv.out_channels))
    initialize_weights(network)
    return network
