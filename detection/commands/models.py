"""Lists the bundled models and the architectures, recipes and studies that `train` and `ablate` take."""

import argparse
import json

from detection.model_file import bundled_models, read_model
from detection.networks.architectures import ARCHITECTURES, STUDIES
from detection.training.recipe import RECIPES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, with each model's card")


def run(args: argparse.Namespace) -> int:
    models = [
        {"name": name, "file": str(path), "bytes": path.stat().st_size, **read_model(path).card.model_dump()}
        for name, path in bundled_models().items()
    ]
    architectures = [
        {"name": name, "summary": entry.summary, "oriented": entry.oriented} for name, entry in ARCHITECTURES.items()
    ]
    if args.json:
        recipes = {name: recipe.model_dump() for name, recipe in RECIPES.items()}
        print(json.dumps({"models": models, "architectures": architectures, "recipes": recipes, "studies": STUDIES}))
        return 0
    print("Bundled models")
    for model in models:
        size = f"{model['bytes'] / 1e6:.1f} MB"
        print(f"  {model['name']:<28}{model['architecture']}, {size}: {', '.join(model['classes'])}")
    print("Architectures")
    for name, entry in ARCHITECTURES.items():
        print(f"  {name:<28}{entry.summary}{'' if entry.oriented else '; axis-aligned'}")
    print("Recipes")
    for name, recipe in RECIPES.items():
        print(f"  {name:<28}{recipe.architecture}, {recipe.epochs} epochs of {recipe.optimizer}")
    print("Studies")
    for name, variants in STUDIES.items():
        print(f"  {name:<28}{', '.join(variants)}")
    return 0
