"""Each block against its maths, written another way."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import avg_pool2d, conv2d, linear, pad, pixel_shuffle

from detection.networks.blocks.cglu import CGLU
from detection.networks.blocks.lsrfa import LSRFAConv
from detection.networks.blocks.mhsa_cglu import MHSA, MHSACGLU
from detection.networks.blocks.ptb import CSPPTB, PTB
from detection.networks.blocks.rau import RAU
from detection.networks.blocks.recalibration_fpn import RecalibrationFPN
from detection.networks.blocks.rfa import RFAConv
from detection.networks.blocks.sba import SBA


def per_pixel(conv, x):
    """A 1 × 1 convolution as the linear map that it is, on (..., C)."""
    return linear(x, conv.weight[:, :, 0, 0], conv.bias)


def test_mhsa_is_torchs_multi_head_attention_over_the_pixels():
    block, x = MHSA(32), torch.randn(2, 32, 3, 5)
    block.project = block.project.conv
    reference = nn.MultiheadAttention(32, 2, bias=False, batch_first=True)
    reference.in_proj_weight.data = block.qkv.weight.data[:, :, 0, 0]
    reference.out_proj.weight.data = block.project.weight.data[:, :, 0, 0]
    tokens = x.flatten(2).mT
    torch.testing.assert_close(block(x).flatten(2).mT, reference(tokens, tokens, tokens)[0])


def test_cglu_gates_each_pixel_by_its_neighbourhood():
    block, x = CGLU(6), torch.randn(4, 5, 6)
    gate, value = per_pixel(block.expand, x).split(16, -1)
    padded, kernels = pad(gate, (0, 0, 1, 1, 1, 1)), block.depthwise.weight[:, 0]
    gate = block.depthwise.bias + sum(padded[i : i + 4, j : j + 5] * kernels[:, i, j] for i, j in np.ndindex(3, 3))
    expected = per_pixel(block.reduce, gate * (1 + torch.erf(gate / 2**0.5)) / 2 * value)
    torch.testing.assert_close(block(x.permute(2, 0, 1)[None])[0].permute(1, 2, 0), expected)


def test_mhsa_cglu_adds_each_part_to_its_input_in_turn():
    block, x = MHSACGLU(16), torch.randn(2, 16, 3, 5)
    block.attend, block.gate = nn.Tanh(), nn.Sigmoid()
    torch.testing.assert_close(block(x), x + x.tanh() + (x + x.tanh()).sigmoid())


def test_only_the_last_quarter_of_a_ptbs_channels_reaches_distant_pixels():
    block, x = PTB(16).eval(), torch.randn(1, 16, 8, 8, requires_grad=True)
    block(x)[0, :, 0, 0].sum().backward()
    assert (x.grad[0, :, 7, 7] != 0).tolist() == [False] * 12 + [True] * 4
    assert x.grad[0, :, 2, 2].all()


def test_csp_ptb_sends_half_its_channels_through_the_ptb():
    block, x = CSPPTB(8, 32), torch.randn(2, 8, 3, 5)
    kept, sent = block.cv1(x).split(16, 1)
    torch.testing.assert_close(block(x), block.cv2(torch.cat((kept, sent, block.m[0](sent)), 1)))


def as_the_papers_write_it(block, x, features, stride):
    """Equation 6, then k × k tiles, then a convolution with kernel and stride k."""
    channels = x.shape[1]
    logits = conv2d(avg_pool2d(x, 3, stride, 1), block.position.T.reshape(-1, 1, 1, 1), groups=channels)
    weighted = logits.unflatten(1, (channels, 9)).softmax(2) * features.unflatten(1, (channels, 9))
    tiles = pixel_shuffle(weighted.flatten(1, 2), 3)
    output = block.output
    return output.act(output.bn(conv2d(tiles, output.conv.weight.view(-1, channels, 3, 3), stride=3)))


@pytest.mark.parametrize("stride", [1, 2])
def test_rfaconv_weighs_the_positions_of_each_receptive_field(stride):
    block, x = RFAConv(4, 6, stride), torch.randn(2, 4, 6, 8)
    assert block(x).shape == (2, 6, 6 // stride, 8 // stride)
    torch.testing.assert_close(block(x), as_the_papers_write_it(block, x, block.small(x), stride))


@pytest.mark.parametrize("stride", [1, 2])
def test_lsrfaconv_blends_its_large_and_small_kernels_by_each_channels_gate(stride):
    block, x = LSRFAConv(4, 6, stride), torch.randn(2, 4, 6, 8) + torch.randn(2, 4, 1, 1)
    gate = per_pixel(block.gate, x.mean((2, 3))).sigmoid()[:, torch.arange(36) // 9, None, None]
    features = block.large(x) * gate + block.small(x) * (1 - gate)
    torch.testing.assert_close(block(x), as_the_papers_write_it(block, x, features, stride))


@pytest.mark.parametrize(("branch", "side"), [("small", 3), ("large", 9)])
def test_the_branches_of_lsrfaconv_see_three_and_nine_pixels(branch, side):
    x = torch.randn(1, 4, 15, 15, requires_grad=True)
    getattr(LSRFAConv(4, 6).eval(), branch)(x)[0, :, 7, 7].sum().backward()
    assert x.grad[0].any(0).sum() == side * side


def test_rau_on_a_worked_case():
    block = RAU(1)
    for conv in (block.theta, block.phi):
        nn.init.ones_(conv.weight)
        nn.init.zeros_(conv.bias)
    t1, t2 = torch.tensor([3.0, 4.0]).log().view(2, 1, 1, 1, 1)  # whose sigmoids are 3/4 and 4/5
    torch.testing.assert_close(block(t1, t2), 3 / 4 * t1 + 4 / 5 * t2 * (1 / 4) + t1)


@pytest.mark.parametrize("top_down", [True, False])
def test_sba_recalibrates_each_map_by_the_other_at_one_of_their_sizes(top_down):
    block, shallow, deep = SBA(8, 16, 24, top_down), torch.randn(2, 8, 6, 10), torch.randn(2, 16, 3, 5)
    if top_down:
        a, b = block.reduce_shallow(shallow), torch.kron(block.reduce_deep(deep), torch.ones(2, 2))
    else:
        a = block.reduce_shallow(conv2d(shallow, torch.full((8, 1, 3, 3), 1 / 9), stride=2, padding=1, groups=8))
        b = block.reduce_deep(deep)
    both = torch.cat((block.for_shallow(a, b), block.for_deep(b, a)), 1)
    assert both.shape[1] == 2 * 32
    torch.testing.assert_close(block(shallow, deep), block.conv.bn(block.conv.conv(both)).relu())


def test_every_level_of_the_recalibration_fpn_hears_from_every_other():
    neck = RecalibrationFPN([4, 6, 8], [3, 5, 7], lambda at: nn.Identity())
    maps = [torch.randn(2, *shape, requires_grad=True) for shape in ((4, 6, 10), (6, 3, 5), (8, 2, 3))]
    outputs = neck(maps)
    assert [tuple(output.shape[1:]) for output in outputs] == [(3, 6, 10), (5, 3, 5), (7, 2, 3)]
    for output in outputs:
        assert all(gradient.any() for gradient in torch.autograd.grad(output.sum(), maps, retain_graph=True))
