"""Trains a model on images with YOLO labels. After an interruption, the same command goes on from the last epoch."""

import argparse
import json

from detection.commands.options import add_model_output, new_file, read_scale
from detection.training.options import add_training, read_recipe, report_epoch, training_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_output(parser)
    add_training(parser)
    parser.add_argument("--architecture", metavar="NAME", help="one of those that `knotline models` lists")


def run(args: argparse.Namespace) -> int:
    recipe, scale = read_recipe(args, args.architecture), read_scale(args)
    output = new_file(args.output)
    with training_data(args) as data:
        from detection.training.run import train  # imports torch, which can wait until the data is known to be good

        card = train(data, scale, recipe, output, args.credit, report_epoch)
    print(json.dumps({"file": str(output), **card.model_dump()}))
    return 0
