"""Retakes labelled frames as a very different camera would, and fine-tunes on them through a site of its own."""

import argparse
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from detection.archives import as_folder
from detection.commands.options import add_scale, read_scale
from detection.imaging.decode import decode
from detection.labels.export import ExportImage, export_files
from detection.labels.sample import Sample
from detection.training.data import load_training_data
from tests.site import Site
from tests.support import zipped
from tests.visitor import Visitor

TRAINING_FRAMES = 200


def retaken(path: Path) -> bytes:
    """Cold, uneven light with a hard tone curve, a sensor whose columns differ in gain, noise and sharpening."""
    pixels = decode(path.read_bytes()).astype(np.float32) / 255
    across = np.linspace(-1, 1, pixels.shape[1])
    gains = (1 - 0.45 * across**2) * np.random.default_rng(0).normal(1, 0.05, len(across))
    pixels = (pixels * (1.9, 1.25, 0.85)) ** 1.5 * gains[:, None]
    pixels += np.random.default_rng(list(path.name.encode())).normal(0, 0.015, pixels.shape)
    pixels += 1.5 * (pixels - cv2.GaussianBlur(pixels, (0, 0), 2))
    return cv2.imencode(".jpg", (255 * pixels.clip(0, 1)).astype(np.uint8), (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes()


def retaken_zip(samples: Sequence[Sample], classes: list[str]) -> bytes:
    images = [
        ExportImage(each.image.name, partial(retaken, each.image), *each.image_size_px(), each.classes, each.outlines)
        for each in samples
    ]
    return bytes(zipped(dict(export_files("yolo-obb", images, classes))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="ZIP", help="frames to learn from")
    parser.add_argument("--val", type=Path, required=True, metavar="ZIP", help="frames to measure on")
    parser.add_argument("--minutes", type=float, default=10)
    add_scale(parser)
    args = parser.parse_args()
    scale = read_scale(args)
    with as_folder([*args.paths, args.val]) as folders:
        data = load_training_data(folders[:-1], folders[-1:])
        spread = data.training[:: max(1, len(data.training) // TRAINING_FRAMES)][:TRAINING_FRAMES]
        lessons, exam = retaken_zip(spread, data.classes), retaken_zip(data.validation, data.classes)
    with TemporaryDirectory() as scratch, Site(Path(scratch)) as site:
        administrator = Visitor(site)
        own = administrator.map50(administrator.add_batch("own.zip", args.val.read_bytes(), "reference", scale)[1])
        reference, evaluation = administrator.add_batch("other.zip", exam, "reference", scale)
        before = administrator.map50(evaluation)
        print(f"mAP50 {own:.3f} as the frames are, {before:.3f} from the other camera", flush=True)
        batch, evaluation = administrator.add_batch("lessons.zip", lessons, "training", scale)
        administrator.map50(evaluation)
        started = time.perf_counter()
        administrator.when_shown(administrator.fine_tune(batch, args.minutes), "is ready", 120 * args.minutes + 300)
        minutes = (time.perf_counter() - started) / 60
        tuned = administrator.when_shown(f"/batches/{reference}/", r'href="(/quality/\d+/)">tuned')[1]
        after = administrator.map50(tuned)
    print(
        f"{after:.3f} after {minutes:.1f} min on {len(spread)} frames: {(after - before) / (own - before):.0%} won back"
    )


if __name__ == "__main__":
    main()
