"""Trains a model on images with YOLO labels. After an interruption, the same command goes on from the last epoch."""

import argparse
import json
import sys
from pathlib import Path

from pydantic import ValidationError

from detection.archives import as_folder
from detection.commands.options import add_scale, read_scale
from detection.errors import InputError, explain
from detection.networks.architectures import ARCHITECTURES
from detection.training.data import load_training_data
from detection.training.recipe import Recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    usual = Recipe()
    parser.add_argument("paths", nargs="+", type=Path, metavar="DIR|ZIP", help="labelled images to train on")
    parser.add_argument(
        "--val", nargs="+", type=Path, default=[], metavar="DIR|ZIP", help="images that choose thresholds"
    )
    add_scale(parser)
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="FILE", help="the model file to write")
    parser.add_argument("--architecture", choices=ARCHITECTURES, default=usual.architecture)
    parser.add_argument("--no-pretrained", dest="pretrained", action="store_false", help="download no ImageNet weights")
    parser.add_argument("--epochs", type=int, default=usual.epochs)
    parser.add_argument("--batch", type=int, default=usual.batch)
    parser.add_argument("--learning-rate", type=float, default=usual.learning_rate)
    parser.add_argument("--seed", type=int, default=usual.seed)
    parser.add_argument("--credit", default="", help="whose data it is, for the model's card")


def run(args: argparse.Namespace) -> int:
    try:
        recipe = Recipe(**{name: value for name, value in vars(args).items() if name in _RECIPE_OPTIONS})
    except ValidationError as error:
        raise InputError(explain(error)) from error
    if args.output.exists():
        raise InputError(f"{args.output} exists already. Name a new file.")
    scale = read_scale(args)
    with as_folder(args.paths) as folders, as_folder(args.val) as validation_folders:
        data = load_training_data(folders, validation_folders)
        for line in (*data.left_out, f"Training on {len(data.training)} images, validating on {len(data.validation)}."):
            print(line, file=sys.stderr)

        from detection.training.run import train  # imports torch, which can wait until the data is known to be good

        def report(epoch: int, losses: dict[str, float]) -> None:
            shown = ", ".join(f"{name} {loss:.3f}" for name, loss in losses.items())
            print(f"Epoch {epoch} of {recipe.epochs}: {shown}", file=sys.stderr, flush=True)

        card = train(data, scale, recipe, args.output, args.credit, report)
    print(json.dumps({"file": str(args.output), **card.model_dump()}))
    return 0


_RECIPE_OPTIONS = {"architecture", "pretrained", "epochs", "batch", "learning_rate", "seed"}
