"""Each block against its maths, written another way."""

import math

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import conv2d, interpolate
from torchvision.ops import deform_conv2d

from detection.networks.blocks.dcn import DCN
from detection.networks.blocks.dysample import DySample
from detection.networks.blocks.eca import ECA, kernel_size
from detection.networks.blocks.ema import EMA
from detection.networks.blocks.siou import siou_loss
from detection.networks.blocks.spd import SPDConv


def test_dcn_gives_torchvisions_output_and_gradients_even_for_taps_outside_the_picture():
    block, x = DCN(4, 6), torch.randn(2, 4, 5, 7, requires_grad=True)
    nn.init.normal_(block.predict.weight, std=0.4)
    block.weigh = block.weigh.conv
    dy, dx, logit = block.predict(x).chunk(3, 1)
    offsets = torch.stack((dy, dx), 2).flatten(1, 2)
    expected = deform_conv2d(x, offsets, block.weigh.weight.view(6, 4, 3, 3), padding=1, mask=logit.sigmoid())
    assert offsets.abs().max() > 5
    torch.testing.assert_close(block(x), expected)
    inputs = (x, *block.parameters())
    ours, theirs = (torch.autograd.grad(y.square().sum(), inputs) for y in (block(x), expected))
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)


def test_a_new_dcn_is_a_plain_convolution_at_half_strength():
    block, x = DCN(4, 6), torch.randn(1, 4, 5, 7)
    block.weigh = block.weigh.conv
    torch.testing.assert_close(block(x), conv2d(x, block.weigh.weight.view(6, 4, 3, 3), padding=1) / 2)


def test_dcn_in_bfloat16_still_moves_its_taps_by_fractions_of_a_pixel():
    block, x = DCN(1, 1), (torch.arange(400) % 2).float().expand(1, 1, 3, 400)
    block.weigh = nn.Identity()
    block.predict.bias.data[9:18] = 0.25
    with torch.autocast("cpu"):
        centre_tap = block(x.bfloat16())[0, 4, 1]
    assert centre_tap[390].item() == pytest.approx(0.25 / 2, abs=0.002)


def test_spd_loses_no_pixel():
    block, x = SPDConv(3, 8), torch.arange(3 * 4 * 6.0).view(1, 3, 4, 6)
    block.conv = nn.Identity()
    y = block(x)
    assert y.shape == (1, 12, 2, 3)
    for row, column in np.ndindex(2, 3):
        cell = x[0, :, 2 * row : 2 * row + 2, 2 * column : 2 * column + 2]
        assert sorted(y[0, :, row, column].tolist()) == sorted(cell.flatten().tolist())


@pytest.mark.parametrize(("channels", "k"), [(16, 3), (64, 3), (128, 5), (256, 5), (2048, 7)])
def test_ecas_kernel_is_the_odd_number_nearest_to_half_of_log_c_plus_one(channels, k):
    assert kernel_size(channels) == k


def test_eca_weighs_each_channel_by_the_means_of_its_neighbours():
    block, x = ECA(16), torch.randn(2, 16, 3, 5)
    kernel = block.conv.weight.detach().flatten().numpy()
    omega = [1 / (1 + np.exp(-np.correlate(image.mean((1, 2)), kernel, "same"))) for image in x.numpy()]
    torch.testing.assert_close(block(x), x * torch.tensor(np.array(omega))[..., None, None])


def test_ema_is_cross_spatial_attention_in_each_group():
    block, x = EMA(12, groups=3), torch.randn(2, 12, 5, 7)
    expected = torch.empty_like(x)
    for image, group in np.ndindex(2, 3):
        part = x[image, 4 * group : 4 * group + 4]
        strips = torch.cat((part.mean(2), part.mean(1)), 1)
        by_row, by_column = (block.conv1.weight[:, :, 0, 0] @ strips + block.conv1.bias[:, None]).split((5, 7), 1)
        x1 = torch.einsum("chw,ch,cw->chw", part, by_row.sigmoid(), by_column.sigmoid()).flatten(1)
        x1 = (x1 - x1.mean(1, True)) / (x1.var(1, correction=0, keepdim=True) + 1e-5).sqrt()
        x3 = block.conv3(part).flatten(1)
        weights = x1.mean(1).softmax(0) @ x3 + x3.mean(1).softmax(0) @ x1
        expected[image, 4 * group : 4 * group + 4] = part * weights.sigmoid().view(5, 7)
    torch.testing.assert_close(block(x), expected)


def test_dysample_without_offsets_is_bilinear_upsampling():
    block, x = DySample(8), torch.randn(2, 8, 3, 5)
    for parameter in block.parameters():
        nn.init.zeros_(parameter)
    torch.testing.assert_close(block(x), interpolate(x, scale_factor=2, mode="bilinear"))


def test_dysample_reads_each_group_at_a_quarter_of_its_own_offsets():
    block = DySample(4, groups=2)
    nn.init.normal_(block.linear.weight, std=0.1)
    rows, columns = torch.meshgrid(torch.arange(4.0), torch.arange(5.0), indexing="ij")
    x = torch.stack((rows, columns, rows, columns))[None]  # so each value read is the place where it was read
    y, offsets = block(x)[0], block.linear(x)[0].view(4, 2, 2, 4, 5)
    for channel, row, column in np.ndindex(4, 8, 10):
        start, last = ((row, 3), (column, 4))[channel % 2]
        place = start / 2 - 0.25 + 0.25 * offsets[channel, row % 2, column % 2, row // 2, column // 2]
        assert y[channel, row, column].item() == pytest.approx(place.clamp(0, last).item(), abs=1e-5)


@pytest.mark.parametrize(
    ("box", "loss"),
    [
        ((0, 0, 2, 2), 0),
        # Along an axis: IoU 1/3, Λ = 0, ρ = (1/3)² in x.
        ((1, 0, 3, 2), 2 / 3 + (1 - math.exp(-2 / 9)) / 2),
        # On the diagonal: IoU 1/7, Λ = 1, ρ = (1/3)² in x and y.
        ((1, 1, 3, 3), 6 / 7 + (1 - math.exp(-1 / 9))),
        # Twice as wide about the same centre: IoU 1/2, ω = 1/2.
        ((-1, 0, 3, 2), 1 / 2 + (1 - math.exp(-1 / 2)) ** 4 / 2),
        # Apart by 3, 4, 5: Λ = 2 · 3/5 · 4/5, in an enclosing box of 5 × 6.
        ((3, 4, 5, 6), 1 + (2 - math.exp(-1.04 * 9 / 25) - math.exp(-1.04 * 16 / 36)) / 2),
    ],
)
def test_siou_on_worked_cases(box, loss):
    boxes = torch.tensor([box], dtype=torch.float32, requires_grad=True)
    found = siou_loss(boxes, torch.tensor([[0.0, 0, 2, 2]]))
    assert found.item() == pytest.approx(loss, abs=1e-6)
    assert torch.autograd.grad(found, boxes)[0].isfinite().all()
