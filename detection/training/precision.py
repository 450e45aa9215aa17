"""Mixed precision on a CPU, which Ultralytics offers only on CUDA."""

import torch
from torch import Tensor, nn


def cpu_has_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


class _FullPrecisionConv(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(input.float()).to(input.dtype)


def keep_depthwise_in_float32(network: nn.Module) -> None:
    """oneDNN's bfloat16 depthwise gradients are several times slower than its float32 ones."""
    for module in network.modules():
        if type(module) is nn.Conv2d and module.groups > 1:
            module.__class__ = _FullPrecisionConv
