"""Grad-CAM (Selvaraju et al., 2017) over the feature maps that a network's head reads."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import interpolate

from detection.imaging.decode import Pixels
from detection.networks.runnable import Runnable

Choice = Callable[[NDArray[np.float32]], tuple[NDArray[np.intp], NDArray[np.intp]]]


def grad_cam(network: Runnable, window: Pixels, choose: Choice) -> tuple[NDArray[np.float32], float]:
    """An (H, W) map from 0 to 1, and the best chosen score. `choose` picks classes and anchors from the output.

    With y the sum of the chosen logits, each level's (C, h, w) map A gives ReLU(Σ_c mean(∂y/∂A_c) · A_c).
    The levels are enlarged to the window and added.
    """
    levels: list[Tensor] = []

    def cut(_: object, inputs: tuple[list[Tensor]]) -> tuple[list[Tensor]]:
        # Detached, since coarse levels are made from fine ones and would count towards their gradients.
        levels.extend(level.detach().requires_grad_() for level in inputs[0])
        return (list(levels),)

    with network.requires_grad_(False).network.model[-1].register_forward_pre_hook(cut):
        rows = network(torch.from_numpy(window[None]))[0]
    classes, anchors = choose(rows.detach().numpy())
    scores = rows[torch.from_numpy(4 + classes), torch.from_numpy(anchors)]
    gradients = torch.autograd.grad((scores.log() - (1 - scores).clamp(min=1e-7).log()).sum(), levels)
    heat = torch.zeros(window.shape[:2])
    for level, gradient in zip(levels, gradients, strict=True):
        # A sum, so that a level with four times the cells does not weigh a quarter as much.
        weighted = (gradient.sum((2, 3), keepdim=True) * level.detach()).sum(1, keepdim=True).relu()
        heat += interpolate(weighted, window.shape[:2], mode="bilinear")[0, 0]
    return (heat / heat.max().clamp(min=1e-12)).numpy(), float(scores.detach().max())
