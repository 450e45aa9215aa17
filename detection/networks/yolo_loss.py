"""Ultralytics' losses for its own heads, with what thin defects need, and with SIoU as a choice."""

import math
from typing import Any

import torch
from torch import Tensor
from ultralytics.utils.loss import BboxLoss, RotatedBboxLoss, v8DetectionLoss, v8OBBLoss
from ultralytics.utils.metrics import bbox_iou, probiou
from ultralytics.utils.tal import bbox2dist, rbox2dist

from detection.networks.blocks.siou import siou_loss

THINNEST_PX = 2.01  # the oriented loss drops any label under 2 px wide


class _CIoUBoxes(BboxLoss):
    """The overlap and distribution terms. Boxes are in grid cells, one row for each anchor that has a label."""

    def __init__(self, bins: int, first_bin: float) -> None:
        super().__init__(bins)
        self.first_bin = first_bin

    def overlap_loss(self, boxes: Tensor, targets: Tensor) -> Tensor:
        return 1 - bbox_iou(boxes, targets, xywh=False, CIoU=True)[:, 0]

    def distances(self, anchors: Tensor, targets: Tensor) -> Tensor:
        return bbox2dist(anchors, targets)

    def forward(
        self,
        logits: Tensor,
        boxes: Tensor,
        anchors: Tensor,
        targets: Tensor,
        scores: Tensor,
        total: Tensor,
        matched: Tensor,
        *_: Tensor,
    ) -> tuple[Tensor, Tensor]:
        weights = scores[matched].sum(-1) / total
        bins = self.distances(anchors, targets)[matched] - self.first_bin
        spread = self.dfl_loss(logits[matched].view(-1, self.dfl_loss.reg_max), bins)[:, 0]
        return weights @ self.overlap_loss(boxes[matched], targets[matched]), weights @ spread


class _SIoUBoxes(_CIoUBoxes):
    def overlap_loss(self, boxes: Tensor, targets: Tensor) -> Tensor:
        return siou_loss(boxes, targets)


class _OrientedBoxes(_CIoUBoxes):
    def overlap_loss(self, boxes: Tensor, targets: Tensor) -> Tensor:
        return 1 - probiou(boxes, targets, floor=RotatedBboxLoss.floor)[:, 0]

    def distances(self, anchors: Tensor, targets: Tensor) -> Tensor:
        return rbox2dist(targets[..., :4], anchors, targets[..., 4:])


class AlignedLoss(v8DetectionLoss):
    """Takes the crops' five-column labels, whose angle is 0 for an axis-aligned model."""

    boxes: type[_CIoUBoxes] = _CIoUBoxes

    def __init__(self, model: Any, **assignment: int) -> None:
        super().__init__(model, **assignment)
        if self.use_dfl:
            first_bin = float(model.model[-1].dfl.conv.weight.min())  # a converted checkpoint's bins start at 0
            self.proj += first_bin
            self.bbox_loss = self.boxes(self.reg_max, first_bin)

    def labels(self, boxes: Tensor, size_px: Tensor) -> Tensor:
        return boxes[:, :4]

    def loss(self, preds: dict[str, Any], batch: dict[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        # In bfloat16, positions would be rounded by more than a crack's width.
        with torch.autocast(self.device.type, enabled=False):
            exact = {name: value.float() for name, value in preds.items() if name != "feats"}
            exact["feats"] = [level[:, :1].float() for level in preds["feats"]]  # only their sizes and type are read
            size_px = batch["bboxes"].new_tensor(batch["img"].shape[:1:-1])
            return super().loss(exact, batch | {"bboxes": self.labels(batch["bboxes"], size_px)})


class SIoULoss(AlignedLoss):
    boxes = _SIoUBoxes


class OrientedLoss(AlignedLoss, v8OBBLoss):
    boxes = _OrientedBoxes

    def labels(self, boxes: Tensor, size_px: Tensor) -> Tensor:
        """Each box as it is written within 45° of the grain: the head's four distances depend on the writing."""
        centre, sides, angle = boxes.split((2, 2, 1), 1)
        sides = (sides * size_px).clamp(min=THINNEST_PX)
        quarters = (angle / (math.pi / 2)).round()
        sides = torch.where(quarters % 2 == 1, sides.flip(1), sides)
        return torch.cat((centre, sides / size_px, angle - quarters * math.pi / 2), 1)
