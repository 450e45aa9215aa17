"""Lists the bundled models and the architectures that `train` can build."""

import argparse
import json

from detection.model_file import bundled_models, read_model
from detection.networks.architectures import ARCHITECTURES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, with each model's card")


def run(args: argparse.Namespace) -> int:
    models = [
        {"name": name, "file": str(path), "bytes": path.stat().st_size, **read_model(path).card.model_dump()}
        for name, path in bundled_models().items()
    ]
    architectures = [{"name": name, "summary": entry.summary} for name, entry in ARCHITECTURES.items()]
    if args.json:
        print(json.dumps({"models": models, "architectures": architectures}))
        return 0
    print("Bundled models")
    for model in models:
        size = f"{model['bytes'] / 1e6:.1f} MB"
        print(f"  {model['name']:<14}{model['architecture']}, {size}: {', '.join(model['classes'])}")
    print("Architectures")
    for entry in architectures:
        print(f"  {entry['name']:<14}{entry['summary']}")
    return 0
