"""The SIoU box loss (Gevorgyan, 2022): equation 11 of the deformable paper."""

import torch
from torch import Tensor

THETA = 4  # how sharply the shape cost rises
_EPS = 1e-7


def siou_loss(boxes: Tensor, targets: Tensor) -> Tensor:
    """(N, 4) left, top, right, bottom, paired by row, to (N,) losses: 1 − IoU + (Δ + Ω) / 2.

    Λ = 1 − 2 sin²(α − π/4) = sin 2α, for the angle α of the line between the centres
    Δ = Σ 1 − exp(−(2 − Λ) ρ) over x and y, where ρ = (distance between the centres / enclosing box's side)²
    Ω = Σ (1 − exp(−ω))^θ over width and height, where ω = |difference| / the larger
    """
    (low, high), (target_low, target_high) = boxes.chunk(2, -1), targets.chunk(2, -1)
    size, target_size = (high - low).clamp(min=0), target_high - target_low
    shared = (torch.minimum(high, target_high) - torch.maximum(low, target_low)).clamp(min=0).prod(-1)
    iou = shared / (size.prod(-1) + target_size.prod(-1) - shared + _EPS)

    apart = (target_low + target_high - low - high) / 2
    enclosing = torch.maximum(high, target_high) - torch.minimum(low, target_low)
    angle_cost = 2 * apart.prod(-1, keepdim=True).abs() / (apart.square().sum(-1, keepdim=True) + _EPS)
    distance_cost = (1 - torch.exp(-(2 - angle_cost) * (apart / (enclosing + _EPS)).square())).sum(-1)
    omega = (size - target_size).abs() / (torch.maximum(size, target_size) + _EPS)
    shape_cost = (1 - torch.exp(-omega)).pow(THETA).sum(-1)
    return 1 - iou + (distance_cost + shape_cost) / 2
