"""Carries a trained network's weights into one with more classes."""

from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn


@torch.no_grad()
def inherit(network: nn.Module, weights: dict[str, NDArray[Any]]) -> None:
    """The first classes then score exactly as before, even where more classes have widened the head."""
    for name, tensor in network.state_dict().items():
        old = torch.tensor(weights[name])
        if old.ndim > 1:
            tensor[: len(old)] = 0  # old outputs ignore new inputs
        tensor[tuple(slice(size) for size in old.shape)] = old


def spare_classes(network: Any, spared: Sequence[bool]) -> None:
    """No gradient flows from these classes' scores, so labels that lack them do not teach that they are absent."""

    def detach(layer: nn.Module, inputs: object, scores: Tensor) -> Tensor:
        return torch.where(torch.tensor(spared, device=scores.device)[:, None, None], scores.detach(), scores)

    head = network.model[-1]
    for branch in (*head.cv3, *getattr(head, "one2one_cv3", ())):
        branch[-1].register_forward_hook(detach)
