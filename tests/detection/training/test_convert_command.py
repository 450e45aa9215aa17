from pathlib import Path

import numpy as np
import pytest
import torch
from ultralytics.nn.tasks import DetectionModel, OBBModel, SegmentationModel

from detection.errors import InputError
from detection.inference.torch_backend import TorchBackend
from detection.model_file import read_model
from detection.networks.checkpoint import read_checkpoint
from tests.support import SCALE_OPTIONS, saved_checkpoint


def read(path):
    return read_checkpoint(path.read_bytes(), path.name)


def test_a_checkpoint_becomes_a_model_file_that_gives_the_same_output(knotline, labelled, tmp_path):
    network, output = OBBModel("yolov8n-obb.yaml", nc=2, verbose=False).eval(), tmp_path / "ours.safetensors"
    checkpoint = saved_checkpoint(tmp_path / "best.pt", network)
    (card,) = knotline("convert", checkpoint, "--val", labelled, *SCALE_OPTIONS, "-o", output).lines
    assert (card["architecture"], card["classes"]) == ("yolov8n-obb", ["live_knot", "dead_knot"])
    assert card["unproven"] == card["classes"]  # it has learnt nothing
    assert card["input_scale"]["y"] / card["input_scale"]["x"] == pytest.approx(1.5)
    window = np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8)
    with torch.no_grad():
        theirs = network.float()(torch.from_numpy(window[None, ..., ::-1].copy()).permute(0, 3, 1, 2) / 255)[0][0]
    np.testing.assert_allclose(TorchBackend(read_model(output), "cpu")(window), theirs, atol=1e-4)
    assert len(knotline("detect", labelled, *SCALE_OPTIONS, "--model", output).lines) == 6


@pytest.mark.parametrize("name", ["yolo11s", "yolov5n", "yolov10n", "yolo12n", "yolo26n", "yolo26n-obb"])
def test_the_architecture_is_told_from_the_layers_and_not_from_a_name(tmp_path, monkeypatch, name):
    for download in ("get_github_assets", "safe_download"):  # what Ultralytics tries for a name that it has rewritten
        monkeypatch.delattr(f"ultralytics.utils.downloads.{download}")
    network = (OBBModel if "obb" in name else DetectionModel)(f"{name}.yaml", nc=2, verbose=False)
    del network.yaml["yaml_file"], network.yaml["scale"]
    assert read(saved_checkpoint(tmp_path / "mill's yolov5m.pt", network)).architecture == name


def test_a_checkpoint_that_holds_code_is_refused_without_running_it(tmp_path):
    class LeavesAMark:
        def __reduce__(self):
            return Path.touch, (tmp_path / "mark",)

    path = saved_checkpoint(
        tmp_path / "best.pt", DetectionModel("yolov8n.yaml", nc=2, verbose=False), extra=LeavesAMark()
    )
    with pytest.raises(InputError, match="holds code"):
        read(path)
    assert not (tmp_path / "mark").exists()


def test_other_files_and_networks_are_refused_with_the_reason(tmp_path):
    (tmp_path / "empty.pt").touch()
    saved_checkpoint(tmp_path / "masks.pt", SegmentationModel("yolov8n-seg.yaml", nc=2, verbose=False))
    for name, message in {"empty.pt": "is damaged", "masks.pt": "detect or OBB"}.items():
        with pytest.raises(InputError, match=f"^{name} .*{message}"):
            read(tmp_path / name)
