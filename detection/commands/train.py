"""Trains a model on labelled images. After an interruption, the same command goes on from the last epoch.

With --from, it starts from an existing model: for --epochs, or else within --minutes.
"""

import argparse
import json
import sys
from pathlib import Path

from detection.commands.options import add_model_output, new_file, read_scale
from detection.errors import InputError
from detection.model_file import Card, find_model, read_model, write_model
from detection.training.options import add_training, read_recipe, report_epoch, shown, training_data
from detection.training.recipe import RECIPES

USUAL_MINUTES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_output(parser)
    add_training(parser)
    parser.add_argument("--architecture", metavar="NAME", help="one of those that `knotline models` lists")
    parser.add_argument("--from", dest="parent", metavar="NAME|FILE", help="a model to fine-tune")
    parser.add_argument("--minutes", type=float, help=f"how long fine-tuning may take; {USUAL_MINUTES} unless given")


def run(args: argparse.Namespace) -> int:
    output = new_file(args.output)
    card = _fine_tune(args, output) if args.parent and args.epochs is None else _train(args, output)
    print(json.dumps({"file": str(output), **card.model_dump()}))
    return 0


def _train(args: argparse.Namespace, output: Path) -> Card:
    if args.minutes is not None:
        raise InputError("--minutes is for fine-tuning. Name a model with --from, and leave out --epochs.")
    recipe, scale = read_recipe(args, args.architecture), read_scale(args)
    parent = read_model(find_model(args.parent)) if args.parent else None
    if parent:
        if args.architecture or args.model_mm_per_px:
            raise InputError("With --from, the model decides the architecture and its scale. Leave them out.")
        if parent.card.input_scale:
            raise InputError("A converted model is fine-tuned by time. Give --minutes in place of --epochs.")
        recipe = recipe.model_copy(update=parent.card.model_dump(include={"architecture", "mm_per_px"}))
    with training_data(args) as data:
        from detection.training.run import train  # imports torch, which can wait until the data is known to be good

        return train(data, scale, recipe, output, args.credit, report_epoch, parent)


def _fine_tune(args: argparse.Namespace, output: Path) -> Card:
    if read_recipe(args, args.architecture) != RECIPES["default"]:
        raise InputError("Within --minutes, the model decides the recipe. Leave out its options, or give --epochs.")
    parent, scale = read_model(find_model(args.parent)), read_scale(args)
    minutes = USUAL_MINUTES if args.minutes is None else args.minutes
    with training_data(args) as data:
        from detection.training.fine_tune import fine_tune

        training, validation = [(scale, data.training)], [(scale, data.validation)]
        model = fine_tune(parent, training, minutes, output.parent, _report, args.credit, validation)
    write_model(model, output)
    return model.card


def _report(share_done: float, losses: dict[str, float]) -> None:
    print(f"{share_done:4.0%} {shown(losses)}", file=sys.stderr, flush=True)
