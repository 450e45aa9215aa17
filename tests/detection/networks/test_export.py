import numpy as np
import pytest
import torch
from torch import nn

from detection.inference.openvino_backend import OpenVinoBackend
from detection.networks.architectures import build_network
from detection.networks.blocks.dcn import DCN
from detection.networks.blocks.dysample import DySample
from detection.networks.runnable import Runnable
from detection.training.export import convert, serialised

CLASSES = 3


def as_if_trained(architecture):
    """A new network's signal dies out and its offsets are zero, so any export at all would match it."""
    network = build_network(architecture, CLASSES)
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.momentum = 1.0
        elif isinstance(module, DCN):
            nn.init.normal_(module.predict.weight, std=0.1)
        elif isinstance(module, DySample):
            nn.init.normal_(module.linear.weight, std=0.5)
    with torch.no_grad():
        network(torch.rand(2, 3, 256, 352))
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    # With its variances exactly as measured, a random network magnifies rounding errors without bound.
    weights |= {name: 1.5 * array for name, array in weights.items() if name.endswith("running_var")}
    return Runnable(architecture, CLASSES, weights)


@pytest.mark.parametrize("architecture", ["msfe-obb", "deformable", "msfe-fpn-p3456"])
def test_openvino_matches_torch_on_windows_of_other_sizes_than_the_one_exported(architecture):
    rng = np.random.default_rng(0)
    network = as_if_trained(architecture)
    backend = OpenVinoBackend(serialised(convert(network, rng.integers(0, 256, (128, 192, 3), np.uint8))))
    for size in ((256, 352), (160, 96), (32, 32)):
        window, other = rng.integers(0, 256, (2, *size, 3), np.uint8)
        with torch.no_grad():
            expected, for_other = network(torch.from_numpy(np.stack((window, other)))).numpy()
        assert np.abs(expected[:4] - for_other[:4]).max() > 0.04  # twenty times the tolerance
        np.testing.assert_allclose(backend(window)[:4], expected[:4], atol=0.002)
        np.testing.assert_allclose(backend(window)[4:], expected[4:], rtol=1e-3, atol=1e-5)
