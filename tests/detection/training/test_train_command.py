import json
import subprocess
import sys

import numpy as np
import pytest
import torch

from detection.inference.openvino_backend import OpenVinoBackend
from detection.inference.torch_backend import TorchBackend
from detection.model_file import read_model


@pytest.fixture
def output(tmp_path):
    return tmp_path / "model.safetensors"


@pytest.fixture
def train(quick, output):
    return ["train", *quick, "-o", output]


def test_training_writes_a_model_that_both_back_ends_run_and_prints_only_its_card(train, output):
    # In its own process, since libraries keep hold of the standard output that they find when imported.
    command = [sys.executable, "manage.py", *train, "--architecture", "deformable", "--credit", "Our mill"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    model = read_model(output)
    assert json.loads(printed) == {"file": str(output), **model.card.model_dump(mode="json")}
    assert model.card.training.items() >= {"epochs": 2, "images": 5, "credit": "Our mill"}.items()
    window = np.full((64, 128, 3), 180, np.uint8)
    np.testing.assert_allclose(OpenVinoBackend(model.graph)(window), TorchBackend(model, "cpu")(window), atol=2)
    assert [path.name for path in output.parent.glob("model*")] == [output.name]


def test_an_interrupted_run_goes_on_to_the_weights_of_an_uninterrupted_one(knotline, interrupted, train, output):
    interrupted(*train, at="mobile-obb")
    assert not output.exists()
    progress = knotline(*train).err
    assert "epoch 2 of 2" in progress
    assert "epoch 1 of 2" not in progress

    knotline(*train, "-o", output.with_stem("whole"))
    resumed, whole = read_model(output).weights, read_model(output.with_stem("whole")).weights
    for name, weights in whole.items():
        np.testing.assert_allclose(resumed[name], weights, atol=1e-6, err_msg=name)


def test_a_run_is_not_continued_with_other_settings_or_labels(knotline, interrupted, train, labelled):
    interrupted(*train, at="mobile-obb")
    assert "other data or settings" in knotline(*train, "--seed", 1).err
    (labelled / "0.txt").write_text("0 0.5 0.5 0.2 0.2")
    assert "other data or settings" in knotline(*train).err


def test_a_final_batch_of_one_crop_does_not_break_training(interrupted, train, output):
    interrupted(*train, "--architecture", "msfe-fpn-p3456", "--crop-px", 64, 64, at="msfe-fpn-p3456")  # P6 is 1 × 1
    assert torch.load(f"{output}.training/checkpoint.pt")["epochs"] == 1


def test_a_papers_recipe_trains_with_its_own_optimiser(interrupted, train, output):
    interrupted(*train, "--recipe", "msfe-paper", at="msfe-obb")
    groups = torch.load(f"{output}.training/checkpoint.pt")["optimizer"]["param_groups"]
    assert {(group["initial_lr"], group["nesterov"]) for group in groups} == {(0.01, True)}
    assert max(group["weight_decay"] for group in groups) == pytest.approx(0.0005)


def test_an_existing_file_is_not_overwritten(knotline, train, output):
    output.write_text("mine")
    assert "exists already" in knotline(*train).err
    assert output.read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--architecture", "yolo99"], "knotline models"),
        (["--epochs", 0], "epochs"),
        (["--batch", 1], "batch"),
        (["--seed", -1], "seed"),
        (["--crop-px", 100, 64], "multiple of 32"),
    ],
)
def test_a_bad_option_is_named_before_any_work(knotline, train, output, options, message):
    result = knotline(*train, *options)
    assert (result.status, message in result.err) == (1, True)
    assert not list(output.parent.glob("model*"))
