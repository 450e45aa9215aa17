"""Options that several commands share."""

import argparse
import re
from pathlib import Path

from detection.errors import InputError
from detection.imaging.scale import Scale


def _pair(text: str) -> tuple[float, float]:
    try:
        x, y = (float(number) for number in re.split(r"\s*[,x×]\s*", text))
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not two numbers with decimal points, such as 0.06,0.15"
        ) from None
    return x, y


def add_scale(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "--mm-per-px",
        type=_pair,
        required=required,
        metavar="X,Y",
        help="pixel size on the axes of the image as displayed",
    )
    parser.add_argument(
        "--length-axis", type=str.lower, choices=("x", "y"), required=required, help="the image axis along the board"
    )


def read_scale(args: argparse.Namespace) -> Scale:
    return Scale(args.mm_per_px[0], args.mm_per_px[1], args.length_axis)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="default", metavar="NAME|FILE", help="a bundled model or a model file")


def add_credit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--credit", default="", help="whose data it is, for the model's card")


def add_model_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="FILE", help="the model file to write")


def new_file(path: Path) -> Path:
    if path.exists():
        raise InputError(f"{path} exists already. Name a new file.")
    return path
