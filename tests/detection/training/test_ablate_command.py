import pytest


@pytest.fixture
def ablate(quick, tmp_path):
    return ["ablate", *quick, "-o", tmp_path / "study", "--variants"]


def test_an_ablation_goes_on_where_it_stopped_and_prints_the_papers_table(knotline, interrupted, ablate):
    command = *ablate, "mobile-obb", "yolov8n"
    interrupted(*command, at="yolov8n")
    result = knotline(*command)
    assert [line.split(":")[0] for line in result.err.splitlines() if ", epoch" in line] == ["yolov8n, epoch 2 of 2"]
    heading, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in result.out.splitlines())
    assert heading[:5] == ["variant", "precision", "recall", "mAP50", "mAP50-95"]
    assert heading[-4:] == ["params, M", "GFLOPs", "FPS", "run on"]
    assert "live_knot" in heading
    assert [row[0] for row in rows] == ["mobile-obb", "yolov8n"]
    assert rows[1][-4:-2] == ["3.01", "8.1"]

    again = knotline(*command, "--json")
    assert ", epoch" not in again.err
    assert [line["frames_per_second"] > 0 for line in again.lines] == [True, True]


def test_an_ablation_refuses_to_mix_variants_of_unequal_epochs(knotline, interrupted, ablate):
    interrupted(*ablate, "msfe-convolutions", at="yolo11n-obb")
    assert "other data or settings" in knotline(*ablate, "msfe-convolutions", "--epochs", 3).err


def test_an_ablation_does_not_take_a_model_from_elsewhere_for_its_own(knotline, ablate, tmp_path):
    (tmp_path / "yolov8n.safetensors").touch()
    assert "did not train" in knotline(*ablate, "yolov8n", "-o", tmp_path).err


def test_an_unknown_variant_is_named_before_any_is_trained(knotline, ablate, tmp_path):
    assert "yolo99" in knotline(*ablate, "yolov8n", "yolo99").err
    assert not (tmp_path / "study").exists()
