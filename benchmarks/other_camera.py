"""Writes labelled frames as a very different camera would have taken them, for a trial of fine-tuning."""

import argparse
import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from detection.archives import as_folder
from detection.imaging.decode import decode
from detection.labels.export import ExportImage, export_files
from detection.labels.sample import Sample
from detection.training.data import load_training_data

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


def write_zip(path: Path, samples: Sequence[Sample], classes: list[str]) -> None:
    images = [
        ExportImage(each.image.name, partial(retaken, each.image), *each.image_size_px(), each.classes, each.outlines)
        for each in samples
    ]
    with zipfile.ZipFile(path, "x") as archive:
        for name, data in export_files("yolo-obb", images, classes):
            archive.writestr(name.replace("/train/", "/").replace("/val/", "/"), data)  # one batch, not two splits
    print(f"{path}: {len(images)} frames")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="DIR|ZIP", help="frames under train and val folders")
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="DIR")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    with as_folder(args.paths) as folders:
        data = load_training_data(folders, [])
        spread = data.training[:: max(1, len(data.training) // TRAINING_FRAMES)][:TRAINING_FRAMES]
        write_zip(args.output / "other-camera-train.zip", spread, data.classes)
        write_zip(args.output / "other-camera-val.zip", data.validation, data.classes)


if __name__ == "__main__":
    main()
