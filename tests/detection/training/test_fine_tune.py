import json

import cv2
import numpy as np
import pytest
import torch

from detection.errors import InputError
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.labels.reading import read_labels
from detection.labels.sample import Sample
from detection.model_file import find_model, read_model
from detection.networks.architectures import build_network
from detection.networks.growing import inherit, spare_classes
from detection.networks.runnable import Runnable
from detection.synthetic import SCALE
from detection.training import clock
from detection.training.fine_tune import fine_tune
from detection.training.pieces import Pieces
from tests.support import knotty_board, sources

from ultralytics.cfg import get_cfg  # isort: skip  (after detection.networks has set it offline)

OPTIONS = ["--mm-per-px", f"{SCALE.x},{SCALE.y}", "--length-axis", "y"]


@pytest.fixture(scope="module")
def parent():
    return read_model(find_model("default"))


@pytest.fixture
def long_side(tmp_path):
    """1.2 m along y, with a dark crack that is longer than a piece."""
    pixels = np.full((1200, 400, 3), 170, np.uint8)
    pixels[200:900, 100:140] = 0
    cv2.imwrite(str(tmp_path / "side.png"), pixels)
    outline = np.array([[100, 200], [140, 200], [140, 900], [100, 900]]) / (400, 1200)
    return Scale(0.25, 1, "y"), Sample(tmp_path / "side.png", ["worm_track"], [outline])


def test_the_shortest_run_gives_a_working_child_with_new_classes(parent, labelled, long_side, tmp_path):
    samples, calls = read_labels(labelled).samples, []
    batches = [(SCALE, samples), (long_side[0], [long_side[1]])]
    child = fine_tune(parent, batches, 0.001, tmp_path / "run", lambda *call: calls.append(call), "Our mill")
    card, taught = child.card, {name for sample in samples[:-1] for name in sample.classes}
    assert card.classes == [*parent.card.classes, "worm_track"]
    assert card.thresholds.items() >= parent.card.thresholds.items()
    assert card.checked_classes == taught & parent.card.checked_classes != set()
    assert card.training["parent"]["training"] == parent.card.training
    assert card.training["credit"].startswith("Our mill; P. Kodytek")
    assert [share for share, _ in calls] == sorted(share for share, _ in calls) and calls[-1][0] == 1
    assert any("cls_loss" in losses for _, losses in calls)
    assert "dead_knot" in Detector.of(child).on_side(sources(knotty_board().frames()), SCALE).defects.classes
    assert list((tmp_path / "run").iterdir()) == []


def test_a_run_is_cancelled_by_raising_from_its_progress(parent, labelled, tmp_path):
    def cancel(share_done, losses):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        fine_tune(parent, [(SCALE, read_labels(labelled).samples)], 60, tmp_path / "run", cancel)
    assert list((tmp_path / "run").iterdir()) == []


def test_one_small_image_is_too_little(parent, labelled, tmp_path):
    with pytest.raises(InputError, match="at least two"):
        fine_tune(parent, [(SCALE, read_labels(labelled).samples[:1])], 1, tmp_path, print)


@pytest.mark.parametrize("input_scale", [None, Scale(0.5, 0.9, "y")])
def test_labels_stay_on_their_defect_in_every_piece(parent, long_side, tmp_path, input_scale):
    pieces = Pieces(parent.card.model_copy(update={"input_scale": input_scale}), tmp_path)
    cut = [pieces.as_network_sees(piece) for piece in pieces.of(long_side[1], long_side[0], overlapping=True)]
    assert len(cut) == 3
    for piece in cut:
        dark, points = (
            np.argwhere(cv2.imread(str(piece.image))[..., 0] < 85)[:, ::-1],
            piece.outlines[0] * piece.size_px,
        )
        assert np.r_[points.min(0), points.max(0)] == pytest.approx(np.r_[dark.min(0), dark.max(0) + 1], abs=1)


@pytest.mark.parametrize(("name", "classes"), [("default", 10), ("msfe-obb", 90), ("deformable", 10)])
def test_added_classes_change_nothing_for_the_old_ones(name, classes):
    model, window = read_model(find_model(name)), torch.randint(255, (1, 64, 64, 3), dtype=torch.uint8)
    architecture, network = model.card.architecture, build_network(model.card.architecture, classes)
    inherit(network, model.weights)
    grown = Runnable(architecture, classes, {key: value.numpy() for key, value in network.state_dict().items()})
    with torch.no_grad():
        torch.testing.assert_close(grown(window)[:, :13], Runnable(architecture, 9, model.weights)(window)[:, :13])


@pytest.mark.parametrize("architecture", ["mobile-obb", "yolo26n-obb"])
def test_a_class_that_the_labels_lack_is_not_taught_to_be_absent(architecture):
    network = build_network(architecture, 2)
    network.args = get_cfg()
    spare_classes(network, [False, True])
    labels = {"batch_idx": torch.zeros(1), "cls": torch.zeros(1, 1), "bboxes": torch.tensor([[0.5, 0.5, 0.4, 0.3, 0]])}
    network({"img": torch.rand(2, 3, 64, 64), **labels})[0].sum().backward()
    taught, spared = network.model[-1].cv3[0][-1].bias.grad
    assert taught != 0 and spared == 0


def test_training_ends_earlier_when_the_machine_is_busy(monkeypatch):
    now = {"monotonic": 0.0, "thread_time": 0.0}
    monkeypatch.setattr(clock, "time", type("Time", (), {name: lambda name=name: now[name] for name in now}))
    budget = clock.Clock(10, lambda *progress: None)
    budget.reserved_cpu_s = 20
    for wall_s, ends_s in ((1, 580), (4, 520)):
        for _ in range(50):
            now.update(monotonic=now["monotonic"] + wall_s, thread_time=now["thread_time"] + 1)
            budget.step({})
        assert budget.training_ends_s == ends_s


def test_the_command_fine_tunes_a_named_model(knotline, labelled, tmp_path):
    result = knotline("train", labelled, *OPTIONS, "--from", "default", "--minutes", 0.001, "-o", tmp_path / "mine")
    assert json.loads(result.out)["training"]["minutes"] == read_model(tmp_path / "mine").card.training["minutes"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--minutes", 1], "--from"),
        (["--from", "default", "--batch", 4], "give --epochs"),
        (["--from", "default", "--epochs", 3, "--model-mm-per-px", 0.3], "the model decides"),
        (["--from", "default", "--minutes", "nan"], "more than 0"),
    ],
)
def test_options_that_do_not_fit_fine_tuning_are_refused(knotline, labelled, tmp_path, options, message):
    result = knotline("train", labelled, *OPTIONS, *options, "-o", tmp_path / "mine")
    assert (result.status, message in result.err) == (1, True)


def test_the_command_trains_a_named_model_further_by_epochs(knotline, labelled, tmp_path):
    further = ("--from", "default", "--epochs", 1, "--learning-rate", 1e-6, "--crop-px", 64, 64)
    assert knotline("train", labelled, *OPTIONS, *further, "-o", tmp_path / "mine").status == 0
    parent, child = read_model(find_model("default")), read_model(tmp_path / "mine")
    assert child.card.training["parent"]["training"] == parent.card.training
    assert child.card.unproven == child.card.classes  # one validation image proves nothing
    largest = max(parent.weights, key=lambda name: parent.weights[name].size)
    assert np.allclose(child.weights[largest], parent.weights[largest], atol=1e-3)
