"""Bilinear sampling at fractional pixel positions, which DCN and DySample share."""

import torch
from torch import Tensor
from torch.nn.functional import grid_sample


def pixel_positions(features: Tensor) -> tuple[Tensor, Tensor]:
    """The (H, 1) rows and (W,) columns of a (B, C, H, W) map, in float32: bfloat16 cannot hold their fractions."""
    rows, columns = (torch.arange(size, device=features.device).float() for size in features.shape[2:])
    return rows[:, None], columns


def sample(features: Tensor, y: Tensor, x: Tensor, outside: str) -> Tensor:
    """(B, C, H, W) read at (B, H', W') positions gives (B, C, H', W'). `outside` is "zeros" or "border"."""
    height, width = features.shape[2:]
    grid = torch.stack(((2 * x + 1) / width - 1, (2 * y + 1) / height - 1), -1)
    return grid_sample(features.float(), grid, padding_mode=outside, align_corners=False).to(features.dtype)
