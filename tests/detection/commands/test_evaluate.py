import pytest

from tests.support import REAL_DATA, SCALE_OPTIONS, labelled_boards, zipped

FILES = labelled_boards(*range(6), names=("Dead_Knot", "sound knot", "knot with crack", "Knot_missing"))


@pytest.fixture
def evaluate(knotline, tmp_path):
    def run(files, *options):
        (tmp_path / "batch.zip").write_bytes(zipped({f"wrap/{name}": data for name, data in files.items()}))
        return knotline("evaluate", tmp_path / "batch.zip", *SCALE_OPTIONS, *options)

    return run


def test_a_labelled_zip_is_scored(evaluate):
    (scores,) = evaluate(FILES | {"images/unlabelled.jpg": b""}, "--json").lines
    assert (scores["images"], scores["boards"], scores["unlabelled_images"]) == (6, 6, 1)
    assert scores["classes"]["dead_knot"]["ap50"] > 0.7 and 0 < scores["map50_95"] < scores["map50"]
    low, high = scores["intervals"][""]["ap50"]
    assert low < scores["map50"] < high
    assert f"{scores['map50']:.3f}" in evaluate(FILES).out


def test_an_unknown_class_name_asks_for_a_mapping(evaluate):
    german = FILES | {"classes.txt": "Totast\nsound knot\nknot with crack\nknot hole"}
    result = evaluate(german)
    assert result.status == 1 and "no class called totast" in result.err
    assert evaluate(german, "--map", "Totast=dead knot").out == evaluate(FILES).out
    assert "dead_knot" not in evaluate(german, "--map", "Totast=ignore", "--json").lines[0]["classes"]


def test_angle_error_does_not_apply_to_axis_aligned_labels(evaluate):
    def upright(text):
        rows = [[float(word) for word in line.split()] for line in text.splitlines()]
        spans = [(row[0], min(row[1::2]), max(row[1::2]), min(row[2::2]), max(row[2::2])) for row in rows]
        return "\n".join(
            f"{kind} {(x + to_x) / 2} {(y + to_y) / 2} {to_x - x} {to_y - y}" for kind, x, to_x, y, to_y in spans
        )

    (scores,) = evaluate(FILES | {name: upright(FILES[name]) for name in FILES if "labels" in name}, "--json").lines
    assert scores["map50"] > 0.2 and scores["why_no_angles"] == "the labels are axis-aligned boxes"
    assert {of["angle_error_deg"] for of in scores["classes"].values()} == {None}


def test_human_grades_are_matched_by_board_or_file_name(evaluate, tmp_path):
    (tmp_path / "grades.csv").write_text("Board;Grade\nb0;0\nB1.jpg;Grade 0\nB9;1\nB2;A\n")
    result = evaluate(FILES, "--human-grades", tmp_path / "grades.csv", "--json")
    grades = result.lines[0]["grades"]
    assert (grades["against_humans"]["boards"], grades["against_humans"]["undergraded"]) == (2, 2)
    assert grades["human_grades_unused"] == ["B9: 1", "B2: A"] and "B9" in result.err


@pytest.mark.realdata
def test_the_default_model_scores_on_real_frames_what_its_card_says(knotline, detector):
    options = ["--mm-per-px", "0.2745,0.6857", "--length-axis", "y", "--json"]
    (scores,) = knotline("evaluate", REAL_DATA / "vsb-frames" / "val.zip", *options).lines
    for name in ("live_knot", "dead_knot", "resin"):
        assert scores["classes"][name]["ap50"] == pytest.approx(
            detector.card.validation["classes"][name]["ap50"], abs=0.02
        )
