"""Ultralytics' stock models, which are the papers' baselines and the frames that their blocks are fitted into."""

import math
from typing import Any

import torch
from torch import nn
from ultralytics.nn.modules import OBB, Detect
from ultralytics.nn.tasks import DetectionModel, yaml_model_load
from ultralytics.utils.loss import E2ELoss

from detection.networks.yolo_loss import AlignedLoss, OrientedLoss, SIoULoss

# The stock bins start at 0, so a box must cover its anchor, and a crack that passes between two cannot be drawn.
BEHIND_CELLS = 1


class Yolo(DetectionModel):
    """The layers and state-dict keys of the Ultralytics model called `name`, so its checkpoints load unchanged."""

    save: list[int]  # the layers whose outputs a later one reads

    def __init__(self, name: str, classes: int, siou: bool = False) -> None:
        super().__init__(_config(name), nc=classes, verbose=False)
        self.siou = siou
        start_head(self.model[-1])

    def put(self, at: int, layer: nn.Module, sources: int | list[int] = -1) -> None:
        """Replaces or appends a layer, which reads the outputs of the layers `sources`; -1 is the one before it."""
        vars(layer).update(i=at, f=sources)
        self.save = sorted({*self.save, *(sources if isinstance(sources, list) else [])})
        self.model.add_module(str(at), layer)

    def init_criterion(self) -> Any:
        head = self.model[-1]
        loss = OrientedLoss if isinstance(head, OBB) else SIoULoss if self.siou else AlignedLoss
        return E2ELoss(self, loss) if hasattr(head, "one2one_cv2") else loss(self)


def _config(name: str) -> dict[str, Any]:
    if name != "yolov10n-obb":
        return yaml_model_load(f"{name}.yaml")
    config = yaml_model_load("yolov10n.yaml")  # Ultralytics ships no oriented YOLOv10
    config["head"][-1][2:] = "OBB", ["nc", 1]
    return config


@torch.no_grad()
def start_head(head: Detect) -> None:
    """Sets an untrained head's values for wood: small boxes along the grain, which may lie beside their anchors.

    The distances that the head's bins stand for are among its weights, so a converted checkpoint brings its own.
    """
    if head.reg_max == 1:
        return  # YOLO26 predicts signed distances without bins
    bins = head.dfl.conv.weight.view(-1)
    bins -= BEHIND_CELLS
    for branch in (*head.cv2, *getattr(head, "one2one_cv2", ())):
        branch[-1].bias.copy_(-0.7 * (bins - 1).abs().repeat(4))
    for branch in getattr(head, "cv4", ()):
        branch[-1].bias.fill_(-math.log(3))  # the angle is (σ − 1/4) π
