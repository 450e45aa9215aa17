"""Converts an Ultralytics detect or OBB checkpoint to a model file, without running any code from it."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from detection.archives import as_folder
from detection.commands.options import add_credit, add_model_output, add_scale, new_file, read_scale
from detection.model_file import write_model
from detection.training.data import load_validation_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoint", type=Path, metavar="FILE.pt")
    parser.add_argument(
        "--val",
        nargs="+",
        type=Path,
        required=True,
        metavar="DIR|ZIP",
        help="its labelled validation images; they give its scale and choose its thresholds",
    )
    add_model_output(parser)
    add_scale(parser)
    add_credit(parser)


def run(args: argparse.Namespace) -> int:
    scale, output, saved = read_scale(args), new_file(args.output), args.checkpoint.read_bytes()
    with as_folder(args.val) as folders, redirect_stdout(sys.stderr):
        data = load_validation_data(folders)
        for line in data.left_out:
            print(line)
        from detection.networks.checkpoint import read_checkpoint  # imports torch, so only for good data
        from detection.training.convert import convert_checkpoint

        model = convert_checkpoint(read_checkpoint(saved, args.checkpoint.name), data.validation, scale, args.credit)
    write_model(model, output)
    print(json.dumps({"file": str(output), **model.card.model_dump()}))
    return 0
