import math

import pytest
import torch
from ultralytics.cfg import get_cfg

from detection.networks import yolo_loss
from detection.networks.architectures import build_network

SIDE_PX = 64


def trainable(architecture):
    network = build_network(architecture, 1)
    network.args = get_cfg()
    return network


def batch_with(*boxes_px):
    boxes = torch.tensor(boxes_px).view(-1, 5) / torch.tensor([SIDE_PX] * 4 + [1])
    images = torch.rand(2, 3, SIDE_PX, SIDE_PX, generator=torch.Generator().manual_seed(0))
    return {"img": images, "batch_idx": torch.zeros(len(boxes)), "cls": torch.zeros(len(boxes), 1), "bboxes": boxes}


@pytest.mark.parametrize(("architecture", "uses_siou"), [("deformable", True), ("deformable-ciou", False)])
def test_siou_is_the_box_loss_of_the_full_deformable_network_only(architecture, uses_siou, monkeypatch):
    monkeypatch.setattr(yolo_loss, "siou_loss", lambda boxes, targets: torch.zeros(len(boxes)))
    _, parts = trainable(architecture)(batch_with((30, 30, 20, 12, 0)))
    assert (parts["box_loss"] == 0) == uses_siou


@pytest.mark.parametrize("architecture", ["msfe-fpn-p3456", "deformable", "yolov10n-obb", "yolov10m", "yolo26m"])
@pytest.mark.parametrize("boxes", [[], [(30, 30, 20, 12, 0)]], ids=["clear wood", "a knot"])
def test_the_loss_is_finite_in_bfloat16(architecture, boxes):
    network = trainable(architecture)  # outside autocast, which would cache the biases before they are set
    with torch.autocast("cpu"):
        losses, _ = network(batch_with(*boxes))
    assert losses.isfinite().all()
    assert (losses[0] > 0) == bool(boxes)


def test_a_crack_one_pixel_wide_is_not_dropped():
    _, parts = trainable("yolo11n-obb")(batch_with((30, 30, 40, 1, 0)))
    assert parts["box_loss"] > 0


def test_a_box_costs_the_same_however_its_angle_is_written():
    network = trainable("yolo11n-obb")
    writings = (30, 30, 40, 8, 0.1), (30, 30, 8, 40, 0.1 - math.pi / 2), (30, 30, 40, 8, 0.1 + math.pi)
    first, *others = (network(batch_with(box))[0] for box in writings)
    torch.testing.assert_close(others, [first, first])


@pytest.mark.parametrize("architecture", ["yolo11n-obb", "deformable"])
def test_the_head_learns_to_draw_a_thin_crack_that_passes_between_its_anchors(architecture):
    network, batch = trainable(architecture), batch_with((32, 32, 40, 3, 0))  # the nearest anchors are 4 px away
    head = network.model[-1]
    with torch.no_grad():
        outputs = network(batch["img"])
    free = [outputs[name].requires_grad_() for name in ("boxes", "scores")]
    optimizer = torch.optim.Adam(free, 0.1)
    for _ in range(150):
        optimizer.zero_grad()
        network.loss(batch, outputs)[0].sum().backward()
        optimizer.step()
    rows = head._inference(outputs)[0].detach()
    assert rows[:4, rows[4].argmax()].tolist() == pytest.approx([32, 32, 40, 3], abs=1)
