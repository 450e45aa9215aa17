"""Runs a model from elsewhere on a generated board, through both back ends, before anything depends on it."""

import numpy as np

from detection.classes import class_id
from detection.errors import InputError
from detection.inference.detector import Detector
from detection.inference.openvino_backend import OpenVinoBackend
from detection.model_file import Model
from detection.networks.architectures import find_architecture
from detection.synthetic import SCALE, Wood, generate

_LONGEST_NAME = 100


def try_out(model: Model) -> None:
    card, board = model.card, generate(0, Wood(600))
    find_architecture(card.architecture)
    if odd := [name for name in card.classes if not name or name != class_id(name) or len(name) > _LONGEST_NAME]:
        raise InputError(f"The model's card has the class {odd[0][:_LONGEST_NAME]!r}, which is not a class id.")
    if len(set(card.classes)) < len(card.classes) or not all(0 <= least <= 1 for least in card.thresholds.values()):
        raise InputError("The model's card repeats a class, or has a threshold that is not from 0 to 1.")
    window = np.ascontiguousarray(board.pixels[:256, :256])
    try:
        backend = OpenVinoBackend(model.graph)
        output = backend(window)
    except Exception as error:  # a damaged graph can fail in any way
        raise InputError("The model's CPU graph is damaged and does not run.") from error
    if output.ndim != 2 or len(output) != 5 + len(card.classes) or not np.isfinite(output).all():
        raise InputError(f"The model does not answer with boxes for its {len(card.classes)} classes.")
    Detector(card, backend).on_side([board.jpeg], SCALE)

    from detection.inference.torch_backend import TorchBackend

    try:
        from_weights = TorchBackend(model, "cpu")(window)
    except Exception as error:
        raise InputError(f"The model's weights do not fit the architecture {card.architecture}.") from error
    if from_weights.shape != output.shape or not np.isfinite(from_weights).all():
        raise InputError("The model's weights are damaged.")
