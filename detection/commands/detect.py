"""Prints one JSON line for each image, or with --as-board for each board in a folder of frames."""

import argparse
import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from detection.board import board_line, describe_defects
from detection.commands.options import add_model, add_scale, read_scale
from detection.errors import InputError
from detection.files import find_images
from detection.grouping import group_folder, spaced
from detection.imaging.outline import find_outline
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.model_file import find_model
from detection.sides import assemble
from detection.threads import in_parallel

Result = dict[str, Any] | str  # a line to print, or what was wrong with a file


def _confidence(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from 0 to 1")
    return float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="an image, or a folder of them")
    parser.add_argument("--as-board", action="store_true", help="join each folder's frames into a board")
    add_scale(parser)
    add_model(parser)
    parser.add_argument("--min-confidence", type=_confidence, metavar="C", help="replaces the per-class thresholds")


def run(args: argparse.Namespace) -> int:
    scale, detector = read_scale(args), Detector.load(find_model(args.model))
    images = {path: find_images(path) if path.is_dir() else [path] for path in args.paths}
    failed = False
    for path in (path for path, found in images.items() if not found):
        print(f"{path}: The folder holds no images.", file=sys.stderr)
        failed = True
    results: Iterator[Result] | tqdm[Result]
    if args.as_board:
        results = (
            result
            for path, found in images.items()
            for result in _board_lines(path, found, detector, scale, args.min_confidence)
        )
    else:
        files = [file for found in images.values() for file in found]
        lines = in_parallel(lambda file: _image_line(file, detector, scale, args.min_confidence), files)
        results = tqdm(lines, total=len(files), unit="image", delay=2, disable=sys.stdout.isatty() or None)
    for result in results:
        if isinstance(result, str):
            tqdm.write(result, file=sys.stderr)
            failed = True
        else:
            print(json.dumps(result), flush=True)
    return int(failed)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{error.strerror}.") from error


def _image_line(path: Path, detector: Detector, scale: Scale, min_confidence: float | None) -> Result:
    try:
        frame = load_image(_read(path), scale, detector.card.mm_per_px)
        find_outline(frame.pixels, detector.card.mm_per_px)  # or an empty belt would pass for clear wood
    except InputError as error:
        return f"{path}: {error}"
    defects = detector.in_frame(frame, min_confidence)
    corners_px = scale.along_first(defects.corners_mm) / [scale.x, scale.y]
    return {
        "file": str(path),
        "width_px": frame.header.width_px,
        "height_px": frame.header.height_px,
        "defects": describe_defects(defects, corners_px=corners_px.round(2).tolist()),
    }


def _board_lines(
    folder: Path, images: list[Path], detector: Detector, scale: Scale, min_confidence: float | None
) -> Iterator[Result]:
    boards, strays = group_folder(folder, images)
    for stray in strays:
        print(f"{stray}: Left out, since its name has no frame number.", file=sys.stderr)
    for name, sides in boards.items():
        inspected = {}
        for side, numbered in sides.items():
            paths, has_gaps = spaced(numbered)
            if has_gaps:
                print(f"{folder}: The {side} side of {name} lacks some frame numbers.", file=sys.stderr)
            sources = [partial(_read, path) if path else None for path in paths]
            try:
                inspected[side] = detector.on_side(sources, scale, min_confidence)
            except InputError as error:
                yield f"{folder}, {side} side: {error}"
                continue
            yield from (f"{paths[at]}: {problem}" for at, problem in inspected[side].problems.items())
            if has_gaps:
                inspected[side].layout.complete = False
        if inspected:
            yield board_line(assemble(name, inspected, detector.card.checked_classes))
