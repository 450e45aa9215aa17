"""Scores a model on images with YOLO labels: AP by exact overlap in millimetres, and angle error."""

import argparse
import json
import sys
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from detection.archives import as_folder
from detection.commands.options import add_model, add_scale, read_scale
from detection.errors import InputError
from detection.evaluation import match_samples, score_matches
from detection.inference.detector import Detector
from detection.labels.yolo import read_yolo
from detection.metrics.matching import Matches, Overlap
from detection.metrics.scores import Scores
from detection.model_file import find_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="DIR|ZIP", help="images with YOLO labels and class names")
    add_scale(parser)
    add_model(parser)
    parser.add_argument(
        "--overlap", choices=get_args(Overlap), default="polygon", help="probiou is Ultralytics' measure"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")


def run(args: argparse.Namespace) -> int:
    scale, detector = read_scale(args), Detector.load(find_model(args.model))
    with as_folder([args.path]) as (folder,):
        labelled = read_yolo(folder)
        unknown = {name for sample in labelled.samples for name in sample.classes} - set(detector.card.classes)
        if unknown:
            raise InputError(
                f"The model has no class called {', '.join(sorted(unknown))}. "
                f"In the labels' class names, write one of: {', '.join(detector.card.classes)}."
            )
        matching = match_samples(detector, labelled.samples, scale, args.overlap)
        results = list(tqdm(matching, total=len(labelled.samples), unit="image", disable=None))
    matches = [result for result in results if isinstance(result, Matches)]
    faults = [*labelled.faults, *(result for result in results if isinstance(result, InputError))]
    for problem in (*labelled.skipped_boxes, *faults):
        print(problem, file=sys.stderr)
    if not matches:
        raise InputError("No labelled image could be read.")
    scores = score_matches(matches, detector.card)
    counts = {"overlap": args.overlap, "images": len(matches), "unlabelled_images": len(labelled.unlabelled)}
    if args.json:
        print(json.dumps(counts | scores.model_dump()))
    else:
        print(f"{len(matches)} images by {args.overlap} overlap; {len(labelled.unlabelled)} unlabelled left out")
        print(_table(scores))
    return int(bool(faults))


def _table(scores: Scores) -> str:
    def row(name: str, *cells: float | str | None) -> str:
        shown = ("–" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells)
        return f"{name:<18}" + "".join(f"{cell:>11}" for cell in shown)

    return "\n".join(
        [
            row("class", "instances", "AP50", "AP50-95", "precision", "recall", "angle, °"),
            *(
                row(name, of.instances, of.ap50, of.ap50_95, of.precision, of.recall, of.angle_error_deg)
                for name, of in scores.classes.items()
            ),
            row("mean", "", scores.map50, scores.map50_95),
        ]
    )
