import pytest

from detection.synthetic import SCALE, Wood, generate
from tests.support import REAL_DATA, SCALE_OPTIONS, zipped


@pytest.fixture
def members():
    files = {
        "wrap/classes.txt": "Dead_Knot\nsound knot\nknot with crack\nKnot_missing",
        "wrap/images/unlabelled.jpg": b"",
    }
    names = ["dead_knot", "live_knot", "knot_with_crack", "missing_knot"]
    for seed in range(4):
        board = generate(seed, Wood(900, knots_per_m=8, dead_share=0.5, cracks_per_m=0, resin_per_m=0, pith_chance=0))
        shares = (
            (board.defects.corners_mm + board.origin_mm)[..., ::-1] / [SCALE.x, SCALE.y] / board.pixels.shape[1::-1]
        )
        rows = zip(board.defects.classes, shares.reshape(-1, 8), strict=True)
        files[f"wrap/images/{seed}.jpg"] = board.jpeg()
        files[f"wrap/labels/{seed}.txt"] = "\n".join(
            f"{names.index(name)} {' '.join(map(str, row))}" for name, row in rows
        )
    return files


def test_a_labelled_zip_is_scored(knotline, tmp_path, members):
    (tmp_path / "batch.zip").write_bytes(zipped(members))
    (scores,) = knotline("evaluate", tmp_path / "batch.zip", *SCALE_OPTIONS, "--json").lines
    assert (scores["images"], scores["unlabelled_images"]) == (4, 1)
    assert scores["classes"]["dead_knot"]["ap50"] > 0.7 and 0 < scores["map50_95"] < scores["map50"]
    assert f"{scores['map50']:.3f}" in knotline("evaluate", tmp_path / "batch.zip", *SCALE_OPTIONS).out


def test_an_unknown_class_name_asks_for_a_known_one(knotline, tmp_path, members):
    (tmp_path / "batch.zip").write_bytes(zipped(members | {"wrap/classes.txt": "Ast\nknot with crack\ncrack\nresin"}))
    result = knotline("evaluate", tmp_path / "batch.zip", *SCALE_OPTIONS)
    assert result.status == 1 and "no class called ast" in result.err


@pytest.mark.realdata
def test_the_default_model_scores_on_real_frames_what_its_card_says(knotline, detector):
    options = ["--mm-per-px", "0.2745,0.6857", "--length-axis", "y", "--json"]
    (scores,) = knotline("evaluate", REAL_DATA / "vsb-frames" / "val.zip", *options).lines
    for name in ("live_knot", "dead_knot", "resin"):
        assert scores["classes"][name]["ap50"] == pytest.approx(
            detector.card.validation["classes"][name]["ap50"], abs=0.02
        )
