"""Grade measured boards: board lines in, one line of grade and reasons for each out."""

import argparse
import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from detection.board import Board, read_board_line
from detection.errors import InputError
from detection.grading import (
    DEFAULT_PRESET,
    PRESETS,
    Appraisal,
    PriceList,
    Rules,
    appraise,
    doubts,
    grade,
    load_prices,
    load_rules,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE|-", help="one board a line, as JSON; - reads standard input")
    parser.add_argument(
        "--rules",
        metavar="NAME|FILE",
        default=DEFAULT_PRESET,
        help=f"a YAML or JSON rule file, or one of {', '.join(PRESETS)} (default: %(default)s)",
    )
    parser.add_argument("--prices", metavar="FILE", type=Path, help="a YAML or JSON price list, for value and trim")


def run(args: argparse.Namespace) -> int:
    rules = load_rules(args.rules)
    prices = load_prices(args.prices) if args.prices else None
    if prices and {row.grade.casefold() for row in prices.prices}.isdisjoint(map(str.casefold, rules.grades)):
        raise InputError(f"{args.prices.name} has no price for any of the grades {', '.join(rules.grades)}.")
    piped, status = args.file == "-", 0
    # Read as bytes, so that a line in the wrong encoding costs only that line.
    with nullcontext(sys.stdin.buffer) if piped else Path(args.file).open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                if board := _read_line(line):
                    print(json.dumps(_grade_line(board, rules, prices)), flush=True)
            except InputError as error:
                print(f"{'standard input' if piped else args.file}, line {number}: {error}", file=sys.stderr)
                status = 1
    return status


def _grade_line(board: Board, rules: Rules, prices: PriceList | None) -> dict[str, Any]:
    verdict = grade(board, rules)
    line = {"id": board.id, **verdict.model_dump(exclude_unset=True)}
    line["borderline"] = [doubt.model_dump() for doubt in doubts(board, rules, verdict)]
    if prices:
        appraisal = appraise(board, rules, prices, verdict)
        line |= _to_cents(appraisal.model_dump()) if appraisal else dict.fromkeys(Appraisal.model_fields)
    return line


def _to_cents(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _to_cents(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_to_cents(each) for each in value]
    return round(value, 2) if isinstance(value, float) else value


def _read_line(line: bytes) -> Board | None:
    try:
        text = line.decode("utf-8-sig").strip()
    except UnicodeDecodeError as error:
        raise InputError("not UTF-8 text. Save it with the UTF-8 encoding.") from error
    if not text:
        return None
    if not (text.startswith("{") and text.endswith("}")):
        raise InputError("not a board. Write each board as one JSON object on one line, with no list around them.")
    return read_board_line(text)
