"""A model is one safetensors file: weights, a ready OpenVINO graph, and a card that says what they are."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError, model_validator
from safetensors import SafetensorError
from safetensors.numpy import load, save

from detection.classes import describe
from detection.errors import InputError, explain
from detection.imaging.scale import Scale

BUNDLED = Path(__file__).parent / "models"
SUFFIX = ".safetensors"
MM_PER_PX_RANGE = (0.1, 2.0)
LOWEST_THRESHOLD = 0.2  # below it, a knot that could be of two classes would be reported as both
_WEIGHTS = "weights."


class Card(BaseModel):
    format: Literal[1] = 1
    architecture: str
    classes: list[str] = Field(min_length=1)
    mm_per_px: float = Field(ge=MM_PER_PX_RANGE[0], le=MM_PER_PX_RANGE[1])
    input_scale: Scale | None = None  # of a converted network's own pixels, which need not be square or lie along x
    thresholds: dict[str, float]
    unproven: list[str] = []  # classes with too few examples to trust that the model finds them
    precision: Literal["int8", "float32"] = "float32"
    training: dict[str, Any] = {}
    validation: dict[str, Any] = {}

    @model_validator(mode="after")
    def _has_every_threshold(self) -> "Card":
        if set(self.thresholds) != set(self.classes):
            raise ValueError("there must be one threshold for each class")
        return self

    @property
    def knots(self) -> NDArray[np.bool_]:
        return np.array([describe(name).knot for name in self.classes])

    @property
    def checked_classes(self) -> frozenset[str]:
        return frozenset(self.classes) - frozenset(self.unproven)


@dataclass(frozen=True)
class Graph:
    """OpenVINO's two-part model: (B, H, W, 3) BGR bytes in, Ultralytics' oriented-box rows out."""

    xml: bytes
    constants: bytes


@dataclass(frozen=True)
class Model:
    card: Card
    weights: dict[str, NDArray[Any]]
    graph: Graph


def bundled_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob(f"*{SUFFIX}"))}


def find_model(name_or_path: str) -> Path:
    bundled = bundled_models()
    path = bundled.get(name_or_path, Path(name_or_path))
    if not path.is_file():
        raise InputError(f"{name_or_path} is neither a model file nor a bundled model ({', '.join(bundled)}).")
    return path


def read_model(path: Path) -> Model:
    return parse_model(path.read_bytes(), path.name)


def parse_model(data: bytes, name: str) -> Model:
    try:
        tensors = load(data)
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])  # `load` has checked it, but drops it
        card = Card.model_validate_json(header["__metadata__"]["knotline"])
        graph = Graph(tensors["openvino.xml"].tobytes(), tensors["openvino.bin"].tobytes())
    except (SafetensorError, KeyError, TypeError) as error:
        raise InputError(f"{name} is not a Knotline model file, or is damaged.") from error
    except ValidationError as error:
        raise InputError(f"{name} has a faulty model card: {explain(error)}") from error
    weights = {key.removeprefix(_WEIGHTS): array for key, array in tensors.items() if key.startswith(_WEIGHTS)}
    return Model(card, weights, graph)


def is_checkpoint(data: bytes) -> bool:
    """Whether it is a torch file: a zip file or a bare pickle, where a model file has its JSON header."""
    return data.startswith((b"PK\x03\x04", b"\x80")) and data[8:9] != b"{"


def model_bytes(model: Model) -> bytes:
    tensors = {_WEIGHTS + name: np.require(array, requirements="C") for name, array in model.weights.items()}
    tensors["openvino.xml"] = np.frombuffer(model.graph.xml, np.uint8)
    tensors["openvino.bin"] = np.frombuffer(model.graph.constants, np.uint8)
    return save(tensors, {"knotline": model.card.model_dump_json()})


def write_model(model: Model, path: Path) -> None:
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(model_bytes(model))
    partial.replace(path)
