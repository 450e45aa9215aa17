"""Times scoring against pycocotools, on made-up detections and labels of many images."""

import argparse
import time

import numpy as np

from detection.classes import CATALOGUE
from detection.geometry import Defects, box_corners
from detection.metrics.boxes import Boxes
from detection.metrics.matching import match
from detection.metrics.overlap import PROTOCOLS
from detection.metrics.scores import score
from tests.detection.metrics.peers import pycocotools_scorer

CLASSES = list(CATALOGUE)[:8]


def made_up(images: int) -> tuple[Boxes, Boxes]:
    """About 2.4 labels and 8 detections an image, as the default model gives on real frames."""
    rng = np.random.default_rng(0)
    image = np.repeat(np.arange(images), rng.poisson(2.4, images))
    names = rng.choice(CLASSES, len(image), p=[0.45, 0.27, 0.05, 0.05, 0.08, 0.04, 0.04, 0.02])
    shapes = np.c_[
        rng.uniform(0, 150, (len(image), 2)), rng.uniform(8, 40, (len(image), 2)), rng.normal(0, 1, len(image))
    ]
    copies = np.repeat(np.arange(len(image)), rng.poisson(3.3, len(image)))
    astray = rng.random((len(copies), 1)) < 0.6
    guesses = shapes[copies] + rng.normal(0, [1, 1, 1.5, 1.5, 0.05], (len(copies), 5)) * np.where(
        astray, [40, 40, 1, 1, 1], 1
    )
    found = Defects.of(names[copies], box_corners(guesses), rng.random(len(copies)) ** np.where(astray[:, 0], 6, 1))
    labels = Defects.of(names, box_corners(shapes))
    return Boxes(found, image[copies], Boxes.of([found]).bounds_mm), Boxes(labels, image, Boxes.of([labels]).bounds_mm)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=100_000)
    found, labels = made_up(parser.parse_args().images)
    peer, started = pycocotools_scorer(found, labels), time.process_time()
    map50, peer_seconds = peer()[0], time.process_time() - started
    print(f"{len(found):,} detections, {len(labels):,} labels")
    print(f"{'pycocotools':<20}{peer_seconds:6.1f} s  mAP50 {map50:.4f}")
    for overlap, name in PROTOCOLS.items():
        started = time.process_time()
        map50 = score(match(found, labels, overlap), dict.fromkeys(CLASSES, 0.3)).map50
        seconds = time.process_time() - started
        print(f"{name:<20}{seconds:6.1f} s  mAP50 {map50:.4f}  {peer_seconds / seconds:.1f}×")


if __name__ == "__main__":
    main()
