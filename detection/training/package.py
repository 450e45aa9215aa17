"""Makes a model file from trained weights: chooses its precision and thresholds on validation images."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeGuard

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.evaluation.observe import score_samples
from detection.imaging.decode import Pixels
from detection.imaging.scale import Scale
from detection.inference.backends import Backend
from detection.inference.detector import Detector
from detection.inference.openvino_backend import OpenVinoBackend
from detection.labels.sample import Sample
from detection.metrics.scores import ClassScore, Scores
from detection.model_file import LOWEST_THRESHOLD, Card, Model
from detection.networks.runnable import Runnable
from detection.training.crops import Crops
from detection.training.export import export_graphs

MAX_INT8_LOSS = 0.01  # of mAP50
USUAL_THRESHOLD, THRESHOLD_RANGE = 0.3, (LOWEST_THRESHOLD, 0.5)
PROVEN_INSTANCES, PROVEN_RECALL = 10, 0.3
CALIBRATION_WINDOWS = 300
_HALVED_FROM_BYTES = 10_000_000


def package(
    weights: dict[str, NDArray[Any]], crops: Crops, validation: Sequence[Sample], origin: dict[str, Any]
) -> Model:
    recipe, classes = crops.recipe, crops.classes
    windows = calibration_windows(crops, min(len(crops), CALIBRATION_WINDOWS))
    card = Card(
        architecture=recipe.architecture,
        classes=classes,
        mm_per_px=recipe.mm_per_px,
        thresholds=dict.fromkeys(classes, USUAL_THRESHOLD),
        unproven=classes,
        training={
            **recipe.model_dump(),
            "images": len(crops),
            "instances": Counter(name for sample in crops.samples for name in sample.classes),
            **origin,
        },
    )
    return validated(card, weights, windows, validation, crops.scale)


def calibration_windows(crops: Crops, count: int) -> list[Pixels]:
    return [cv2.cvtColor(crops[at]["img"], cv2.COLOR_RGB2BGR) for at in range(count)]


def validated(
    card: Card,
    weights: dict[str, NDArray[Any]],
    windows: Sequence[Pixels],
    validation: Sequence[Sample],
    scale: Scale,
    compared: Sequence[Sample] = (),
    tick: Callable[[], None] = lambda: None,
) -> Model:
    """Exports the weights, with int8 ranges measured on `windows`, and fills in the rest of the card.

    The precision is chosen on `compared`, if given. `tick` is called often.
    """
    classes, weights = card.classes, _compact(weights)
    exact, quantised = export_graphs(Runnable(card.architecture, len(classes), weights), windows, tick)

    def ticking(samples: Sequence[Sample]) -> Iterator[Sample]:
        for sample in samples:
            tick()
            yield sample

    def validate(backend: Backend, samples: Sequence[Sample]) -> Scores:
        return score_samples(Detector(card, backend), ticking(samples), scale)

    backends = OpenVinoBackend(exact), OpenVinoBackend(quantised)
    in_float, in_int8 = (validate(backend, compared or validation) for backend in backends)
    use_int8 = _steady_map50(in_int8) >= _steady_map50(in_float) - MAX_INT8_LOSS
    graph, backend, scores = (quantised, backends[1], in_int8) if use_int8 else (exact, backends[0], in_float)
    scores = validate(backend, validation) if compared else scores
    # A fine-tuned model's card comes with what its parent knew, which a handful of examples does not overturn.
    judged = [name for name in classes if "parent" not in card.training or _common(scores.classes.get(name))]
    card.precision = "int8" if use_int8 else "float32"
    card.thresholds |= {name: _threshold(scores.classes.get(name)) for name in judged}
    scores = validate(backend, validation)
    card.unproven = [
        name for name in classes if (not _proven(scores.classes.get(name)) if name in judged else name in card.unproven)
    ]
    card.validation = {"images": len(validation), "int8_loss": _steady_map50(in_float) - _steady_map50(in_int8)}
    card.validation |= scores.model_dump()
    return Model(card, weights, graph)


def _compact(weights: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """A large network's kernels in float16. This comes before export, so that both back ends run the same weights."""
    if sum(array.nbytes for array in weights.values()) < _HALVED_FROM_BYTES:
        return weights
    return {name: array.astype(np.float16) if array.ndim == 4 else array for name, array in weights.items()}


def _steady_map50(scores: Scores) -> float:
    """Without the classes so rare that one detection would decide the comparison."""
    common = [entry for entry in scores.classes.values() if _common(entry)]
    return float(np.mean([entry.ap50 for entry in common or scores.classes.values()] or [0]))


def _threshold(entry: ClassScore | None) -> float:
    """Where F2 peaks, pulled towards the usual value when few examples back it."""
    if entry is None or entry.best_threshold is None:
        return USUAL_THRESHOLD
    trust = entry.instances / (entry.instances + 30)
    return round(float(np.clip(trust * entry.best_threshold + (1 - trust) * USUAL_THRESHOLD, *THRESHOLD_RANGE)), 2)


def _common(entry: ClassScore | None) -> TypeGuard[ClassScore]:
    return entry is not None and entry.instances >= PROVEN_INSTANCES


def _proven(entry: ClassScore | None) -> bool:
    return _common(entry) and entry.recall >= PROVEN_RECALL
