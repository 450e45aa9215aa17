import subprocess
import sys

import pytest
import timm
import torch
from ultralytics.nn.tasks import DetectionModel

from detection.errors import InputError
from detection.networks.architectures import ARCHITECTURES, STUDIES, build_network
from detection.networks.cost import measure_cost
from detection.networks.runnable import Runnable


def count(network, block):
    return sum(type(module).__name__ == block for module in network.modules())


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_architecture_gets_gradients_to_all_its_parameters(architecture):
    network = build_network(architecture, 2)
    # Distances and scores are summed, not put through the loss, which trains only the levels that match a label.
    outputs = network(torch.rand(2, 3, 64, 96))
    for branch in [outputs["one2many"], outputs["one2one"]] if "one2one" in outputs else [outputs]:
        terms = [branch[name] for name in ("boxes", "scores", "angle") if name in branch]
        sum((term * torch.randn_like(term)).sum() for term in terms).backward(retain_graph=True)
    trainable = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    assert [name for name, parameter in trainable.items() if parameter.grad is None] == []
    assert all(parameter.grad.isfinite().all() for parameter in trainable.values())
    assert [name for name, parameter in trainable.items() if parameter.ndim > 1 and not parameter.grad.any()] == []


@pytest.mark.parametrize(
    "architecture", ["msfe-obb", "msfe-fpn-p3456", "deformable", "yolov10n-obb", "yolo12n-obb", "yolov10m", "yolo26m"]
)
def test_a_network_gives_a_box_scores_and_an_angle_for_each_anchor_of_any_window(architecture):
    network = build_network(architecture, 2)
    runnable = Runnable(architecture, 2, {name: tensor.numpy() for name, tensor in network.state_dict().items()})
    for height, width in ((32, 32), (96, 160)):
        with torch.no_grad():
            rows = runnable(torch.full((2, height, width, 3), 128, dtype=torch.uint8))
        anchors = sum(int((height / stride).ceil() * (width / stride).ceil()) for stride in network.stride)
        assert rows.shape == (2, 4 + 2 + 1, anchors)
        assert bool(rows[:, -1].any()) == ARCHITECTURES[architecture].oriented


def test_the_rows_of_the_deformable_table_each_add_their_blocks():
    networks = [build_network(name, 2) for name in STUDIES["deformable-modules"]]
    blocks = [[count(network, block) for block in ("DCN", "ECA", "EMA", "SPDConv", "DySample")] for network in networks]
    assert blocks == [[0, 0, 0, 0, 0], [7, 0, 0, 0, 0], [7, 3, 4, 0, 0], [7, 3, 4, 2, 2], [7, 3, 4, 2, 2]]
    assert [network.siou for network in networks] == [False, False, False, False, True]


def test_the_rows_of_the_oriented_table_are_every_choice_of_its_three_modules_in_the_papers_order():
    networks = [build_network(name, 2) for name in STUDIES["msfe-modules"]]
    ticks = ["".join("x" if count(each, block) else "-" for block in ("PTB", "LSRFAConv", "SBA")) for each in networks]
    assert ticks == ["---", "x--", "-x-", "--x", "xx-", "x-x", "-xx", "xxx"]
    assert networks[-1].stride.tolist() == [4, 8, 16, 32]


def test_every_study_names_only_known_architectures():
    assert {name for variants in STUDIES.values() for name in variants} <= set(ARCHITECTURES)


@pytest.mark.parametrize(
    ("architecture", "classes", "millions", "gflops"), [("yolov8m", 6, 25.86, 78.9), ("yolo11n-obb", 4, 2.7, 6.6)]
)
def test_the_baselines_are_as_large_as_the_papers_say(architecture, classes, millions, gflops):
    cost = measure_cost(architecture, classes)
    assert cost.parameters / 1e6 == pytest.approx(millions, abs=0.04)
    assert cost.gflops == pytest.approx(gflops, abs=0.25)


def test_the_weights_of_an_ultralytics_model_give_the_same_boxes_here():
    stock = DetectionModel("yolov8n.yaml", nc=2, verbose=False).eval()
    ours = Runnable("yolov8n", 2, {name: tensor.numpy() for name, tensor in stock.state_dict().items()})
    with torch.no_grad():
        torch.testing.assert_close(
            ours(torch.full((1, 64, 64, 3), 255, dtype=torch.uint8))[:, :-1], stock(torch.ones(1, 3, 64, 64))[0]
        )


def test_listing_the_architectures_does_not_import_torch():
    code = "import sys, detection.commands.models, detection.commands.ablate; print('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_a_failed_download_of_pretrained_weights_names_the_way_round_it(monkeypatch):
    def offline(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr(timm, "create_model", offline)
    with pytest.raises(InputError, match="--no-pretrained"):
        build_network("mobile-obb", 2, pretrained=True)
