"""Scores a model on labelled images as they are, and as other cameras might have taken them."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from detection.archives import as_folder
from detection.commands.options import add_model, add_scale, read_scale
from detection.evaluation.observe import score_samples
from detection.imaging.decode import Pixels, decode
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.labels.reading import read_labels
from detection.labels.sample import Sample
from detection.model_file import find_model
from detection.training.augment import dark_belt

BLUR_MM = 0.5


def pale_belt(pixels: Pixels, scale: Scale) -> Pixels:
    belt = dark_belt(pixels.max(2), across=1 if scale.length_axis == "y" else 0)
    return np.where(belt[..., None], np.uint8(200), pixels)


CAMERAS: dict[str, Callable[[Pixels, Scale], Pixels]] = {
    "grey": lambda pixels, _: cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY),
    "half exposure": lambda pixels, _: pixels // 2,
    "double exposure": lambda pixels, _: cv2.convertScaleAbs(pixels, alpha=2),
    "blur": lambda pixels, scale: cv2.GaussianBlur(pixels, (0, 0), BLUR_MM / scale.x, sigmaY=BLUR_MM / scale.y),
    "pale belt": pale_belt,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, metavar="DIR|ZIP")
    add_scale(parser)
    add_model(parser)
    args = parser.parse_args()
    scale, detector = read_scale(args), Detector.load(find_model(args.model))

    def map50(samples: Sequence[Sample], stated: Scale = scale) -> float:
        classes = score_samples(detector, samples, stated).classes
        return fmean(entry.ap50 for name, entry in classes.items() if name != "blue_stain")

    with as_folder([args.path]) as (folder,), TemporaryDirectory() as scratch:
        samples = read_labels(folder).samples
        plain = map50(samples)
        print(f"{'as they are':<18}{plain:.3f} mAP50, without blue stain")
        copies = [replace(sample, image=Path(scratch, f"{at}.bmp")) for at, sample in enumerate(samples)]
        for name, change in CAMERAS.items():
            for sample, copy in zip(samples, copies, strict=True):
                cv2.imwrite(str(copy.image), change(decode(sample.image.read_bytes()), scale))
            print(f"{name:<18}{map50(copies) - plain:+.3f}")
        for factor in (0.75, 1.25):
            wrong = Scale(scale.x * factor, scale.y * factor, scale.length_axis)
            print(f"{f'scale × {factor}':<18}{map50(samples, wrong) - plain:+.3f}")


if __name__ == "__main__":
    main()
