import subprocess
import sys

import numpy as np
import pytest
import torch

from detection.errors import InputError
from detection.imaging.scale import Scale
from detection.inference.backends import choose_device
from detection.inference.detector import Detector
from detection.inference.torch_backend import TorchBackend
from detection.model_file import bundled_models, find_model, parse_model, read_model
from detection.synthetic import SCALE
from tests.support import ROOT, SCALE_OPTIONS, knotty_board, sources

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def test_torch_finds_what_openvino_finds(detector):
    model = read_model(find_model("default"))
    with_torch = Detector(model.card, TorchBackend(model, DEVICE))
    ours, theirs = (each.on_side(sources(knotty_board().frames()), SCALE).defects for each in (detector, with_torch))
    assert len(ours) == len(theirs) == 2
    assert ours.centre_mm == pytest.approx(theirs.centre_mm, abs=1)
    assert ours.boxes_mm[:, 2:4] == pytest.approx(theirs.boxes_mm[:, 2:4], rel=0.08)  # int8 against float32


@pytest.mark.parametrize("input_scale", [None, Scale(0.5, 0.6, "y")])
def test_a_side_s_windows_go_through_torch_in_bounded_batches(monkeypatch, input_scale):
    model = read_model(find_model("default"))
    card, backend = model.card.model_copy(update={"input_scale": input_scale}), TorchBackend(model, DEVICE)
    monkeypatch.setattr("detection.inference.torch_backend.BATCH_PX", 300_000)
    sizes = []
    backend._network.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    frames = sources(knotty_board().frames())
    batched = Detector(card, backend).on_side(frames, SCALE, 0.05).defects
    assert 1 < sizes[0] <= 3 and len(sizes) > 1
    singly = Detector(card, lambda window: backend(window)).on_side(frames, SCALE, 0.05).defects
    assert len(batched) == len(singly) > 0
    assert batched.corners_mm == pytest.approx(singly.corners_mm, abs=0.05)


@pytest.mark.parametrize("name", bundled_models())
def test_half_precision_keeps_boxes_finer_than_float16_could_hold(name):
    model, window = read_model(find_model(name)), np.full((32, 1280, 3), (120, 160, 200), np.uint8)
    exact, half = (TorchBackend(model, DEVICE, half)(window) for half in (False, True))
    far = exact[0] > 1024  # where float16 counts in whole pixels
    assert half.dtype == np.float32 and not np.array_equal(exact, half)
    assert np.median(np.abs(exact - half)[0, far]) < 0.05
    assert np.abs(exact - half)[4:-1].max() < 0.02


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has CUDA")
def test_asking_for_cuda_where_there_is_none_says_so(monkeypatch):
    monkeypatch.setenv("KNOTLINE_DEVICE", "cuda")
    with pytest.raises(InputError, match="no CUDA device"):
        choose_device()


def test_an_empty_device_setting_is_an_unset_one(monkeypatch):
    monkeypatch.setenv("KNOTLINE_DEVICE", "")
    assert choose_device() == ("cuda" if torch.cuda.is_available() else "cpu")


def test_the_cpu_path_needs_no_torch_django_telemetry_or_network(tmp_path, monkeypatch):
    (tmp_path / "a.jpg").write_bytes(knotty_board().jpeg())
    monkeypatch.setenv("KNOTLINE_DEVICE", "cpu")
    script = """
import atexit, sys, workers.cli
used = set()
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and used.add(event))
unwanted = "torch", "django", "openvino_telemetry"
atexit.register(lambda: print(sorted(used | {name for name in unwanted if sys.modules.get(name)})))
workers.cli.main()
"""
    command = [sys.executable, "-c", script, "detect", tmp_path, *SCALE_OPTIONS]
    line, used = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.splitlines()
    assert "dead_knot" in line and used == "[]"


def test_the_default_model_is_small_and_credits_its_data():
    path = bundled_models()["default"]
    card = read_model(path).card
    assert path.stat().st_size < 15e6
    assert "Kodytek" in card.training["credit"] and "blue_stain" in card.unproven


@pytest.mark.parametrize("spoil", [lambda data: data[:-100], lambda data: b"", lambda data: b"\x80\x04" + data])
def test_a_damaged_model_file_is_refused(spoil):
    with pytest.raises(InputError, match="not a Knotline model file"):
        parse_model(spoil(find_model("default").read_bytes()), "mine")
