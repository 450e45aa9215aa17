"""Gathers labelled images for a training run, and keeps training, validation and test images apart."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from detection.errors import InputError
from detection.files import natural_key
from detection.imaging.decode import check_image
from detection.labels.reading import read_labels
from detection.labels.sample import Sample
from detection.labels.splitting import hold_out


@dataclass
class TrainingData:
    classes: list[str] = field(default_factory=list)
    training: list[Sample] = field(default_factory=list)
    validation: list[Sample] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    digest: str = ""  # of the training images and labels, so that a run is resumed only on the same ones


def _gather(folders: Sequence[Path], validation_folders: Sequence[Path]) -> TrainingData:
    data = TrainingData()
    for root in (*folders, *validation_folders):
        labelled = read_labels(root)
        data.classes += [name for name in labelled.classes if name not in data.classes]
        data.left_out += labelled.faults + labelled.skipped_boxes
        for sample in labelled.samples:
            parts = {part.lower() for part in sample.image.relative_to(root).parts}
            if "test" in parts:
                continue
            try:
                header = check_image(sample.image.read_bytes())
            except InputError as error:
                data.left_out.append(f"{sample.image.name}: {error}")
                continue
            validates = root in validation_folders or parts & {"val", "valid", "validation"}
            (data.validation if validates else data.training).append(
                replace(sample, size_px=(header.width_px, header.height_px))
            )
    return data


def load_validation_data(folders: Sequence[Path]) -> TrainingData:
    """The images under `val`, so that a whole data set can be named; or else all that are not under `test`."""
    data = _gather(folders, [])
    data.training, data.validation = [], data.validation or data.training
    return data


def load_training_data(folders: Sequence[Path], validation_folders: Sequence[Path]) -> TrainingData:
    """Images under `test` are not used. Those under `val` validate, or else the last tenth of the rest."""
    data = _gather(folders, validation_folders)
    data.training.sort(key=lambda sample: natural_key(sample.image.name))
    if not data.validation:
        data.training, data.validation = hold_out(data.training)
    if len(data.training) < 2 or not any(sample.classes for sample in data.training):
        raise InputError(
            "Training needs at least three labelled images outside val and test folders, with some defects."
        )
    digest = hashlib.sha256()
    for sample in data.training:
        digest.update(repr((sample.image.name, sample.image.stat().st_size, sample.classes)).encode())
        digest.update(b"".join(outline.tobytes() for outline in sample.outlines))
    data.digest = digest.hexdigest()
    return data
