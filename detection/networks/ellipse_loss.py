"""The loss for `EllipseHead`: Ultralytics' task-aligned assignment with a distance that never saturates."""

from typing import Any

import torch
from torch import Tensor
from ultralytics.utils.loss import v8OBBLoss
from ultralytics.utils.tal import RotatedTaskAlignedAssigner


def bhattacharyya(first: Tensor, second: Tensor) -> Tensor:
    """Distance between the Gaussians of two (..., 5) boxes. ProbIoU is 1 - sqrt(1 - exp(-distance))."""

    def covariance(box: Tensor) -> Tensor:
        along, across = box[..., 2] ** 2 / 12, box[..., 3] ** 2 / 12
        cos, sin = box[..., 4].cos(), box[..., 4].sin()
        return torch.stack(
            (along * cos**2 + across * sin**2, along * sin**2 + across * cos**2, (along - across) * cos * sin)
        )

    xx, yy, xy = (covariance(first) + covariance(second)) / 2
    dx, dy = (first[..., :2] - second[..., :2]).unbind(-1)
    determinant = (xx * yy - xy**2).clamp(min=1e-6)
    areas = (first[..., 2:4].prod(-1) * second[..., 2:4].prod(-1) / 144).clamp(min=1e-6)
    shift = (yy * dx**2 + xx * dy**2 - 2 * xy * dx * dy) / (8 * determinant)
    return (shift + (determinant / areas).log() / 2).clamp(min=0)


class _Assigner(RotatedTaskAlignedAssigner):
    def iou_calculation(self, gt_bboxes: Tensor, pd_bboxes: Tensor) -> Tensor:
        # Unlike ProbIoU this still ranks anchors whose boxes all miss a thin crack.
        return 1 / (1 + 2 * bhattacharyya(gt_bboxes, pd_bboxes).sqrt())


class EllipseLoss(v8OBBLoss):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__(model)
        self.assigner = _Assigner(topk=9, num_classes=self.nc, alpha=0.5, beta=4.0, stride=[8, 16])

    def loss(self, preds: dict[str, Tensor], batch: dict[str, Any]) -> tuple[Tensor, dict[str, Tensor]]:
        with torch.autocast(self.device.type, enabled=False):
            boxes, scores = preds["boxes"].transpose(1, 2), preds["scores"].transpose(1, 2)
            count, _, height, width = batch["img"].shape
            rows = torch.cat((batch["batch_idx"].view(-1, 1), batch["cls"].view(-1, 1), batch["bboxes"]), 1)
            scale = boxes.new_tensor([width, height, width, height])
            classes, labels = self.preprocess(rows, count, scale).split((1, 5), 2)
            present = (labels[..., 2:3] > 0).float()
            _, targets, target_scores, matched, _ = self.assigner(
                scores.detach().sigmoid(), boxes.detach(), preds["anchors"], classes, labels, present
            )
            matched = matched.bool()
            # The floor keeps badly placed boxes learning: their target scores are near zero.
            weights = target_scores[matched].sum(-1) + 0.1
            distances = (bhattacharyya(boxes[matched], targets[matched]) + 1e-4).sqrt().log1p()
            parts = {
                "box_loss": 3 * (distances * weights).sum() / weights.sum().clamp(min=1),
                "cls_loss": 0.5 * self.bce(scores, target_scores).sum() / target_scores.sum().clamp(min=1),
            }
        return torch.stack(list(parts.values())) * count, {name: part.detach() for name, part in parts.items()}
