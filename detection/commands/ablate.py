"""Trains several architectures on the same data, seed and epochs, and compares them on the validation images.

After an interruption, the same command goes on from the last finished epoch.
"""

import argparse
import json
from pathlib import Path

from detection.commands.options import read_scale
from detection.networks.architectures import STUDIES
from detection.training.ablation_table import table
from detection.training.options import add_training, read_recipe, report_epoch, training_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--variants", nargs="+", required=True, metavar="NAME", help="architectures or studies; see `knotline models`"
    )
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="DIR", help="a folder for the model files")
    add_training(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line for each variant instead of a table")


def run(args: argparse.Namespace) -> int:
    names = dict.fromkeys(name for variant in args.variants for name in STUDIES.get(variant, [variant]))
    recipes, scale = [read_recipe(args, name) for name in names], read_scale(args)
    with training_data(args) as data:
        from detection.training.ablation import measure, train_variants  # imports torch, so only for good data

        files = train_variants(data, scale, recipes, args.output, args.credit, report_epoch)
        # Measured afresh and together, so that speeds are comparable even if training moved between machines.
        rows = [measure(file, data.validation, scale) for file in files]
    print("\n".join(json.dumps(row.model_dump()) for row in rows) if args.json else table(rows))
    return 0
