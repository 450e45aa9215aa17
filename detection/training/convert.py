"""Makes a model file from an Ultralytics checkpoint."""

from collections.abc import Sequence

import numpy as np

from detection.classes import class_id
from detection.errors import InputError
from detection.imaging.decode import read_header
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale
from detection.inference.view import View
from detection.inference.windows import WINDOW_PX
from detection.labels.sample import Sample
from detection.model_file import MM_PER_PX_RANGE, Card, Model
from detection.networks.checkpoint import Checkpoint
from detection.training.package import CALIBRATION_WINDOWS, USUAL_THRESHOLD, validated


def convert_checkpoint(checkpoint: Checkpoint, samples: Sequence[Sample], scale: Scale, credit: str) -> Model:
    """`samples` are images like those that it was trained on, which say how large and which way it saw wood."""
    classes = [class_id(name) for name in checkpoint.names]
    if not any(name in classes for sample in samples for name in sample.classes):
        raise InputError(f"The labels have none of the checkpoint's classes: {', '.join(checkpoint.names)}.")
    images = [sample.image for sample in samples[:: max(1, len(samples) // CALIBRATION_WINDOWS)]]
    headers = [read_header(image.read_bytes()) for image in images]
    shrink = float(np.median([max(header.width_px, header.height_px) for header in headers])) / checkpoint.image_px
    seen = Scale(scale.x * shrink, scale.y * shrink, scale.length_axis)
    card = Card(
        architecture=checkpoint.architecture,
        classes=classes,
        mm_per_px=float(np.clip(min(seen.x, seen.y), *MM_PER_PX_RANGE)),
        input_scale=seen,
        thresholds=dict.fromkeys(classes, USUAL_THRESHOLD),
        training={"converted_from": checkpoint.file_name, "credit": credit},
    )
    frames = (load_image(image.read_bytes(), scale, card.mm_per_px) for image in images)
    windows = [View(card).network_input(frame.pixels[:, :WINDOW_PX]) for frame in frames]
    return validated(card, checkpoint.weights, windows, samples, scale)
