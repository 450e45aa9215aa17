import argparse
import io
import json

import pytest

from detection.commands import grade as command
from detection.errors import InputError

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
