"""How large a network is, and how much arithmetic it does."""

from typing import NamedTuple

import torch
from torch.utils.flop_counter import FlopCounterMode

from detection.networks.architectures import build_network

IMAGE_PX = 640  # the size for which both papers quote GFLOPs


class Cost(NamedTuple):
    parameters: int
    gflops: float


def measure_cost(architecture: str, classes: int) -> Cost:
    """Counts two operations for each multiply-add of every convolution and matrix product, DCN's among them."""
    network = build_network(architecture, classes).eval()
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        network(torch.zeros(1, 3, IMAGE_PX, IMAGE_PX))
    return Cost(sum(parameter.numel() for parameter in network.parameters()), counter.get_total_flops() / 1e9)
