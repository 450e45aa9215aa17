"""Adapts a model to a mill's own labelled images, within a budget of time."""

import math
import random
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from detection.errors import InputError
from detection.imaging.scale import Scale
from detection.labels.sample import Sample
from detection.labels.splitting import hold_out
from detection.model_file import Card, Model
from detection.networks.runnable import Runnable
from detection.training.clock import Clock, OnProgress
from detection.training.crops import Crops
from detection.training.export import convert
from detection.training.package import CALIBRATION_WINDOWS, USUAL_THRESHOLD, calibration_windows, validated
from detection.training.parent import inherited_classes, inherited_network, lineage
from detection.training.pieces import Pieces
from detection.training.recipe import Recipe
from detection.training.timed_trainer import TimedTrainer

Batches = Sequence[tuple[Scale, Sequence[Sample]]]
LEARNING_RATE = 0.0006
_VALIDATION_READ_BY, _TRAINING_READ_BY = 0.05, 0.3  # shares of the budget; images not read by then are not used
_CHECKED_PIECES_A_MINUTE, _FEWEST_CHECKED = 30, 8
# Packaging's cost, in conversions of the network and in passes of it over each piece that calibrates or checks it.
_CONVERSIONS, _PASSES = 3, 5


def fine_tune(
    parent: Model,
    training: Batches,
    minutes: float,
    folder: Path,
    on_progress: OnProgress,
    credit: str = "",
    validation: Batches = (),
) -> Model:
    """Each batch lists its images in scanning order. Without `validation`, its last tenth validates.

    `on_progress` gets no losses while images are read or the model is packaged. What it raises ends the run.
    Scratch files go under `folder`, and are removed.
    """
    if not 0 < minutes < math.inf:
        raise InputError("Fine-tuning needs more than 0 minutes.")
    clock = Clock(minutes, on_progress)
    checked = max(_FEWEST_CHECKED, round(_CHECKED_PIECES_A_MINUTE * minutes))
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        pieces = Pieces(parent.card, Path(scratch))
        taught, held_out, images = _cut(pieces, training, validation, checked, clock)
        instances = Counter(name for piece in taught for name in piece.classes)
        labelled = (name for _, samples in training for sample in samples for name in sample.classes)
        classes, recipe = inherited_classes(parent.card, labelled), _recipe(parent.card)
        crops = Crops([pieces.as_network_sees(piece) for piece in taught], classes, pieces.scale, recipe)
        # A few images cannot tell whether int8 costs accuracy, and for that question trained-on ones serve too.
        compared = [*held_out, *taught[: checked - len(held_out)]]

        trainer = TimedTrainer(inherited_network(parent, classes, instances), crops, Path(scratch), clock)
        clock.reserved_cpu_s = _packaging_cpu_s(parent, compared)
        trainer.train()

        record = recipe.model_dump(exclude={"epochs", "warmup_epochs", "pretrained"}) | {
            "minutes": minutes,
            "steps": trainer.steps,
            "images": images,
            "instances": instances,
            **lineage(parent, credit),
        }
        card = _inherited_card(parent.card, classes, instances, record)
        weights = {name: tensor.cpu().numpy() for name, tensor in trainer.ema.ema.state_dict().items()}
        windows = calibration_windows(crops, min(checked, CALIBRATION_WINDOWS))
        model = validated(card, weights, windows, held_out, pieces.scale, compared, clock.tick)
    clock.report(1)
    return model


def _cut(
    pieces: Pieces, training: Batches, validation: Batches, most_held_out: int, clock: Clock
) -> tuple[list[Sample], list[Sample], int]:
    """Pieces to train on and to validate on, and how many images the first came from."""
    if not validation:
        splits = [(scale, *(hold_out(samples) if len(samples) > 1 else (samples, []))) for scale, samples in training]
        training, validation = [(scale, kept) for scale, kept, _ in splits], [(scale, out) for scale, _, out in splits]

    def read(batches: Batches, by_share: float, overlapping: bool) -> list[list[Sample]]:
        images = [(sample, scale) for scale, samples in batches for sample in samples]
        random.Random(0).shuffle(images)  # so that every batch has its part if time runs out
        cut: list[list[Sample]] = []
        for sample, scale in images:
            if len(cut) >= _FEWEST_CHECKED and clock.elapsed_s > by_share * clock.budget_s:
                break
            try:
                cut.append(list(pieces.of(sample, scale, overlapping)))
            except InputError as error:
                raise InputError(f"{sample.image.name}: {error}") from error
            clock.tick()
        return cut

    held_out = [piece for image in read(validation, _VALIDATION_READ_BY, False) for piece in image]
    images = read(training, _TRAINING_READ_BY, overlapping=bool(held_out))
    taught = [piece for image in images for piece in image]
    if not held_out:
        taught, held_out = hold_out(taught)
    if not any(piece.classes for piece in taught):
        raise InputError("Fine-tuning needs at least two labelled images, with defects in more than the last tenth.")
    return taught, held_out[:most_held_out], len(images)


def _recipe(parent: Card) -> Recipe:
    return Recipe(
        architecture=parent.architecture,
        mm_per_px=parent.mm_per_px,
        **{name: parent.training[name] for name in ("crop_px", "enlarged_share") if name in parent.training},
        **({"crop_px": (256, 256)} if parent.input_scale and "crop_px" not in parent.training else {}),
        epochs=1,
        warmup_epochs=0,
        learning_rate=LEARNING_RATE,
    )


def _packaging_cpu_s(parent: Model, pieces: Sequence[Sample]) -> float:
    """From a rehearsal, since it differs tenfold between architectures and machines."""
    network = Runnable(parent.card.architecture, len(parent.card.classes), parent.weights)
    window = np.zeros((320, 320, 3), np.uint8)
    started = time.process_time()
    convert(network, window[:64, :64])
    converted = time.process_time()
    with torch.no_grad():
        network(torch.from_numpy(window[None]))
    windows = sum(math.prod(piece.image_size_px()) for piece in pieces) / window[..., 0].size
    return _CONVERSIONS * (converted - started) + _PASSES * windows * (time.process_time() - converted)


def _inherited_card(parent: Card, classes: list[str], taught: Iterable[str], training: dict[str, Any]) -> Card:
    """What holds for a class unless validation has enough of it. One that no label showed may have drifted."""
    proven = parent.checked_classes & set(taught)
    return Card(
        architecture=parent.architecture,
        classes=classes,
        mm_per_px=parent.mm_per_px,
        input_scale=parent.input_scale,
        thresholds=dict.fromkeys(classes, USUAL_THRESHOLD) | parent.thresholds,
        unproven=[name for name in classes if name not in proven],
        training=training,
    )
