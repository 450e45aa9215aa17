"""Trains a model on images with YOLO labels. After an interruption, the same command goes on from the last epoch."""

import argparse
import json
from pathlib import Path

from detection.commands.options import read_scale
from detection.errors import InputError
from detection.training.options import add_training, read_recipe, report_epoch, training_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="FILE", help="the model file to write")
    add_training(parser)
    parser.add_argument("--architecture", metavar="NAME", help="one of those that `knotline models` lists")


def run(args: argparse.Namespace) -> int:
    recipe, scale = read_recipe(args, args.architecture), read_scale(args)
    if args.output.exists():
        raise InputError(f"{args.output} exists already. Name a new file.")
    with training_data(args) as data:
        from detection.training.run import train  # imports torch, which can wait until the data is known to be good

        card = train(data, scale, recipe, args.output, args.credit, report_epoch)
    print(json.dumps({"file": str(args.output), **card.model_dump()}))
    return 0
