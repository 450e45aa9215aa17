"""Trains and measures the variants of an ablation in one folder, which remembers what is finished."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from detection.errors import InputError
from detection.evaluation.observe import score_samples
from detection.imaging.resample import load_image
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.labels.sample import Sample
from detection.model_file import SUFFIX
from detection.networks.cost import measure_cost
from detection.training.ablation_table import Row
from detection.training.data import TrainingData
from detection.training.recipe import Recipe
from detection.training.run import OnEpoch, plan_of, train

_TIMED_FRAMES = 50


def train_variants(
    data: TrainingData,
    scale: Scale,
    recipes: Sequence[Recipe],
    folder: Path,
    credit: str,
    on_epoch: OnEpoch,
) -> list[Path]:
    """One model file for each recipe. They differ only in architecture, as must any that the folder holds already."""
    plan, plan_file = plan_of(data, scale, recipes[0]) | {"epochs": recipes[0].epochs}, folder / "ablation.json"
    del plan["architecture"]
    files = [folder / f"{recipe.architecture}{SUFFIX}" for recipe in recipes]
    if plan_file.exists() and json.loads(plan_file.read_text()) != plan:
        raise InputError(f"{folder} holds an ablation with other data or settings. Delete it, or name another folder.")
    if not plan_file.exists() and any(file.exists() for file in files):
        raise InputError(f"{folder} holds models that this ablation did not train. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    plan_file.write_text(json.dumps(plan))
    for recipe, file in zip(recipes, files, strict=True):
        if not file.exists():
            train(data, scale, recipe, file, credit, on_epoch)
    return files


def measure(file: Path, samples: Sequence[Sample], scale: Scale) -> Row:
    detector = Detector.load(file)
    card = detector.card
    scores = score_samples(detector, samples, scale)
    cost = measure_cost(card.architecture, len(card.classes))
    return Row(
        architecture=card.architecture,
        scores=scores,
        parameters=cost.parameters,
        gflops=cost.gflops,
        frames_per_second=_frames_per_second(detector, samples[:_TIMED_FRAMES], scale),
        runtime=f"cpu, {card.precision}" if detector.device == "cpu" else detector.device,
    )


def _frames_per_second(detector: Detector, samples: Sequence[Sample], scale: Scale) -> float:
    """One frame at a time, from its file's bytes to its defects: equation 13 of the oriented paper."""
    images = [sample.image.read_bytes() for sample in samples]
    started = 0.0
    for _ in range(2):  # the first pass lets the runtime prepare for each size of window
        started = time.perf_counter()
        for image in images:
            detector.in_frame(load_image(image, scale, detector.card.mm_per_px))
    return len(images) / (time.perf_counter() - started)
