"""Boards and files for the tests."""

import io
import zipfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from detection.geometry import Defects, box_corners
from detection.synthetic import Wood, generate

ROOT = Path(__file__).parent.parent
REAL_DATA = ROOT.parent / "shared" / "data"
SCALE_OPTIONS = ["--mm-per-px", "0.4,0.6", "--length-axis", "y"]


def boxes(*rows, confidence=1.0):
    """Defects from rows of class, centre x, centre y, length, width and degrees."""
    shapes = [(*row[1:5], np.radians(row[5])) for row in rows]
    return Defects.of([row[0] for row in rows], box_corners(shapes), confidence)


@cache
def board_with(*rows, length_mm=800, seed=1):
    """Clear wood, 150 mm wide, with just these defects."""
    clear = Wood(length_mm, knots_per_m=0, cracks_per_m=0, resin_per_m=0, pith_chance=0)
    return generate(seed, clear, boxes(*rows))


def knotty_board(seed=1):
    """800 mm long, and grade 2 by EN 1611-1 for its dead knot, which is drawn at 26 mm and measures about 30."""
    return board_with(("dead_knot", 200, 50, 28, 24, 90), ("live_knot", 600, 100, 20, 16, 90), seed=seed)


def encoded(pixels, suffix=".png"):
    return cv2.imencode(suffix, pixels)[1].tobytes()


def empty_belt(rows=500, columns=430):
    return np.random.default_rng(0).normal((28, 24, 16), 3, (rows, columns, 3)).clip(0, 255).astype(np.uint8)


def sources(frames):
    return [frame and (lambda frame=frame: frame) for frame in frames]


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


@cache
def labelled_boards(*seeds, names=("dead_knot", "live_knot", "knot_with_crack", "missing_knot")):
    """Files by path: knotty generated boards with oriented YOLO labels."""
    files = {"classes.txt": "\n".join(names)}
    order = ["dead_knot", "live_knot", "knot_with_crack", "missing_knot"]
    for seed in seeds:
        board = generate(seed, Wood(600, knots_per_m=8, dead_share=0.5, cracks_per_m=0, resin_per_m=0, pith_chance=0))
        rows = zip(board.defects.classes, board.outlines().reshape(-1, 8), strict=True)
        files[f"images/B{seed}.jpg"] = board.jpeg()
        files[f"labels/B{seed}.txt"] = "\n".join(f"{order.index(name)} {' '.join(map(str, row))}" for name, row in rows)
    return files


def saved_checkpoint(path, network, **extra):
    """As Ultralytics' trainer leaves it."""
    import torch

    network.names = {0: "Sound knot", 1: "dry_knot"}
    torch.save({"model": None, "ema": network.half(), "train_args": {"imgsz": 128}, **extra}, path)
    return path
