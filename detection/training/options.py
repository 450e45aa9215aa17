"""The command-line options that `train` and `ablate` share, and how both report progress."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from pydantic import ValidationError

from detection.archives import as_folder
from detection.commands.options import add_credit, add_scale
from detection.errors import InputError, explain
from detection.networks.architectures import find_architecture
from detection.training.data import TrainingData, load_training_data
from detection.training.recipe import RECIPES, Recipe


def add_training(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="DIR|ZIP", help="labelled images to train on")
    parser.add_argument(
        "--val", nargs="+", type=Path, default=[], metavar="DIR|ZIP", help="images that choose thresholds"
    )
    add_scale(parser)
    add_credit(parser)
    parser.add_argument("--recipe", choices=RECIPES, default="default", help="a preset; the options below override it")
    parser.add_argument(
        "--no-pretrained", dest="pretrained", action="store_false", default=None, help="download no ImageNet weights"
    )
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--batch", type=int)
    parser.add_argument("--learning-rate", type=float)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--crop-px", type=int, nargs=2, metavar=("ALONG", "ACROSS"), help="multiples of 32")
    parser.add_argument("--model-mm-per-px", type=float, metavar="MM", help="the scale at which the network sees wood")


def read_recipe(args: argparse.Namespace, architecture: str | None) -> Recipe:
    asked = {
        name: getattr(args, name) for name in ("pretrained", "epochs", "batch", "learning_rate", "seed", "crop_px")
    }
    asked |= {"architecture": architecture, "mm_per_px": args.model_mm_per_px}
    overrides = {name: value for name, value in asked.items() if value is not None}
    try:
        recipe = Recipe(**RECIPES[args.recipe].model_dump() | overrides)
    except ValidationError as error:
        raise InputError(explain(error)) from error
    find_architecture(recipe.architecture)
    return recipe


@contextmanager
def training_data(args: argparse.Namespace) -> Iterator[TrainingData]:
    """While it is open, whatever is printed, by the libraries too, is progress and goes to standard error."""
    with as_folder(args.paths) as folders, as_folder(args.val) as validation_folders, redirect_stdout(sys.stderr):
        data = load_training_data(folders, validation_folders)
        for line in (*data.left_out, f"Training on {len(data.training)} images, validating on {len(data.validation)}."):
            print(line)
        yield data


def shown(losses: dict[str, float]) -> str:
    return ", ".join(f"{name} {loss:.3f}" for name, loss in losses.items())


def report_epoch(recipe: Recipe, epoch: int, losses: dict[str, float]) -> None:
    print(f"{recipe.architecture}, epoch {epoch} of {recipe.epochs}: {shown(losses)}", file=sys.stderr, flush=True)
