"""Scores a model on labelled images: AP by exact overlap in millimetres, angle and size error, and grades."""

import argparse
import json
import sys
from pathlib import Path

from tqdm import tqdm

from detection.archives import as_folder
from detection.classes import class_id
from detection.commands.options import add_model, add_scale, read_scale
from detection.errors import InputError
from detection.evaluation.boards import board_of_image, grade_boards, group_images
from detection.evaluation.mapping import IGNORE, renamed
from detection.evaluation.observe import Observation, observe_all
from detection.evaluation.report import report
from detection.evaluation.text import as_text
from detection.grading import DEFAULT_PRESET, load_rules
from detection.inference.detector import Detector
from detection.labels.human_grades import read_human_grades
from detection.labels.reading import read_labels
from detection.labels.sample import Sample
from detection.metrics.overlap import PROTOCOLS
from detection.model_file import Card, find_model


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not (class_id(old) and class_id(new)):
        raise argparse.ArgumentTypeError(f"{text!r} is not like Ast=live_knot")
    return class_id(old), class_id(new)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="DIR|ZIP", help="images with YOLO, COCO, VOC, DOTA or LabelMe labels"
    )
    add_scale(parser)
    add_model(parser)
    parser.add_argument("--overlap", choices=PROTOCOLS, default="polygon", help="the others compare with other tools")
    parser.add_argument(
        "--map", type=_renaming, action="append", default=[], metavar="NAME=CLASS", help=f"or NAME={IGNORE}; repeatable"
    )
    parser.add_argument("--rules", default=DEFAULT_PRESET, metavar="NAME|FILE", help="for comparing grades")
    parser.add_argument("--human-grades", type=Path, metavar="FILE", help="a CSV or xlsx with board and grade columns")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")


def run(args: argparse.Namespace) -> int:
    scale, rules, detector = read_scale(args), load_rules(args.rules), Detector.load(find_model(args.model))
    human = read_human_grades(args.human_grades.read_bytes(), args.human_grades.name) if args.human_grades else {}
    with as_folder([args.path]) as (folder,):
        labelled = read_labels(folder)
        samples = _in_known_classes(labelled.samples, dict(args.map), detector.card)
        results = list(tqdm(observe_all(detector, samples, scale), total=len(samples), unit="image", disable=None))
    seen = [result for result in results if isinstance(result, Observation)]
    faults = [*labelled.faults, *(result for result in results if isinstance(result, InputError))]
    for problem in (*labelled.skipped_boxes, *faults):
        print(problem, file=sys.stderr)
    if not seen:
        raise InputError("No labelled image could be read.")

    boards = group_images([one.image.absolute().relative_to(folder.absolute()) for one in seen])
    figures, _ = report(seen, board_of_image(boards, len(seen)), detector.card, args.overlap)
    grades, _ = grade_boards(seen, boards, detector.card, rules, human)
    for entry in grades.human_grades_unused:
        print(f"{args.human_grades.name}: left out {entry}, for want of that board or grade.", file=sys.stderr)
    if args.json:
        more = {"unlabelled_images": len(labelled.unlabelled), "grades": grades.model_dump()}
        print(json.dumps(figures.model_dump(exclude={"ap50_draws"}) | more))
    else:
        print(f"{as_text(figures, grades)}\n{len(labelled.unlabelled)} unlabelled images were left out.")
    return int(bool(faults))


def _in_known_classes(samples: list[Sample], mapping: dict[str, str], card: Card) -> list[Sample]:
    if unknown := sorted({name for sample in samples for name in sample.classes} - {*card.classes, *mapping}):
        raise InputError(
            f"The model has no class called {', '.join(unknown)}. Say what each is, as in "
            f"--map {unknown[0]}={card.classes[0]}, with {IGNORE} or one of: {', '.join(card.classes)}."
        )
    return [renamed(sample, mapping) for sample in samples]
