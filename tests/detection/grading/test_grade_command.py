import argparse
import io
import json

import numpy as np
import pytest

from detection.board import read_board_line
from detection.commands import grade as command
from detection.errors import InputError
from detection.geometry import box_corners, smallest_rectangles

KNOT = {"class": "Dead knot", "polygon_mm": [[100, 20], [134, 20], [134, 54], [100, 54]]}
KNOTTY = json.dumps({"id": "B1", "length_mm": 4800, "width_mm": 150, "sides": {"top": [KNOT]}}).encode()
CLEAR = json.dumps({"id": "B2", "length_mm": 4800, "width_mm": 150, "sides": {"top": [], "bottom": []}}).encode()


@pytest.fixture
def run(capsys):
    def run(*arguments):
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        status = command.run(parser.parse_args(map(str, arguments)))
        printed = capsys.readouterr()
        return status, [json.loads(line) for line in printed.out.splitlines()], printed.err

    return run


def test_each_board_line_gives_a_grade_line_whatever_the_bom_and_blank_lines(run, tmp_path):
    (tmp_path / "boards.jsonl").write_bytes(b"\xef\xbb\xbf" + KNOTTY + b"\r\n \r\n\n" + CLEAR)
    status, lines, errors = run(tmp_path / "boards.jsonl")
    assert (status, errors) == (0, "")
    assert [(line["id"], line["grade"], line["at_best"]) for line in lines] == [("B1", "2", True), ("B2", "0", False)]
    assert lines[0]["reasons"][0]["text"] == "dead knot, 34 mm, limit 25 mm"
    assert "wane" in lines[0]["not_checked"]


def test_a_dash_reads_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAR)))
    status, lines, _ = run("-", "--rules", "gost-8486")
    assert (status, [line["grade"] for line in lines]) == (0, ["Select"])


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        (b"{oops}", "Invalid JSON"),
        (b"[" + CLEAR + b"]", "not a board"),
        (CLEAR.replace(b"150", b"0"), "width_mm"),
        (b"\xe4", "not UTF-8"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_go_on(run, tmp_path, bad, fault):
    (tmp_path / "boards.jsonl").write_bytes(b"\n".join([KNOTTY, b"", bad, CLEAR]))
    status, lines, errors = run(tmp_path / "boards.jsonl")
    assert (status, [line["id"] for line in lines]) == (1, ["B1", "B2"])
    assert f"boards.jsonl, line 3: {fault}" in errors


def test_unknown_rules_stop_the_command_before_it_waits_for_input(run):
    with pytest.raises(InputError, match="neither a rule file nor a preset"):
        run("-", "--rules", "best")


PRICES = "prices: [{grade: 0, price: 500}, {grade: 2, price: '250,5'}]\nlengths_mm: [4500, 4800]\n"


def test_prices_add_value_and_trim_and_an_unpriced_board_gets_nulls(run, tmp_path):
    thick = json.dumps(json.loads(KNOTTY) | {"thickness_mm": 25}).encode()
    (tmp_path / "boards.jsonl").write_bytes(b"\n".join([thick, KNOTTY]))
    (tmp_path / "prices.yaml").write_text(PRICES)
    _, (priced, unpriced), _ = run(tmp_path / "boards.jsonl", "--prices", tmp_path / "prices.yaml")
    assert (priced["value"], priced["lost_by_class"]) == (4.51, {"dead_knot": 4.49})
    assert (priced["trim"]["text"], priced["trim"]["gain"]) == ("trim 300 mm from the leading end: grade 2 → 0", 3.93)
    assert unpriced["value"] is unpriced["trim"] is None
    assert "value" not in run(tmp_path / "boards.jsonl")[1][0]


def test_prices_for_other_grades_stop_the_command(run, tmp_path):
    (tmp_path / "prices.yaml").write_text(PRICES)
    with pytest.raises(InputError, match="no price for any of the grades FAS"):
        run("-", "--rules", "nhla", "--prices", tmp_path / "prices.yaml")


def test_a_borderline_grade_says_why(run, tmp_path):
    (tmp_path / "boards.jsonl").write_bytes(KNOTTY.replace(b'"class"', b'"confidence": 0.3, "class"'))
    (line,) = run(tmp_path / "boards.jsonl")[1]
    assert [doubt["grade"] for doubt in line["borderline"]] == ["0", "1"]


def test_stored_corners_are_read_back_exactly_and_other_shapes_are_boxed():
    boxes = np.random.default_rng(0).uniform(0, (4800, 150, 900, 30, 3.2), (300, 5))
    stored = box_corners(boxes).round(2)
    kite = [[0, 0], [40, 10], [50, 0], [40, -10]]
    defects = [{"class": "crack", "polygon_mm": points} for points in (*stored.tolist(), kite)]
    read = read_board_line(json.dumps(json.loads(CLEAR) | {"sides": {"top": defects}})).sides["top"].corners_mm
    assert (read[:-1] == stored).all()
    assert (read[-1] == smallest_rectangles([kite])[0]).all()
