"""Takes the tensors out of an Ultralytics checkpoint. Nothing in the file is run, built from or installed."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from numpy.typing import NDArray
from ultralytics.nn.tasks import torch_safe_load, yaml_model_load

from detection.errors import InputError
from detection.networks.architectures import STOCK, build_network


class Checkpoint(NamedTuple):
    file_name: str
    architecture: str
    names: list[str]
    image_px: int  # the longer side to which training shrank each image
    weights: dict[str, NDArray[Any]]


def read_checkpoint(data: bytes, file_name: str) -> Checkpoint:
    try:
        saved = _load(data)
        network = saved.get("ema") or saved["model"]
        tensors = network.state_dict()
        layers, activation = _layers(network.yaml), network.yaml.get("activation")
        names = [str(network.names[at]) for at in range(len(network.names))]
        size = (saved.get("train_args") or {}).get("imgsz", 640)
        image_px = int(max(size) if isinstance(size, list | tuple) else size)
    except Exception as error:  # a file from elsewhere can hold anything, and so can fail in any way
        raise InputError(
            f"{file_name} is not an Ultralytics .pt checkpoint, is damaged, or holds code that is not Ultralytics' own."
        ) from error
    shapes = {key: tensor.shape for key, tensor in tensors.items()}
    for name in () if activation else STOCK:
        if _layers(yaml_model_load(f"{name}.yaml")) == layers:
            ours = build_network(name, len(names)).state_dict()
            if shapes == {key: tensor.shape for key, tensor in ours.items()}:
                weights = {key: tensor.to(ours[key].dtype).numpy() for key, tensor in tensors.items()}
                return Checkpoint(file_name, name, names, image_px, weights)
    raise InputError(
        f"{file_name} is not an unchanged detect or OBB network of YOLOv3, v5, v8, v10, 11, 12 or 26. "
        "Train its data with `knotline train` instead."
    )


def _load(data: bytes) -> Any:
    """Under a plain name. Ultralytics rewrites some, such as yolov5m.pt, and then looks for the new one online."""
    with TemporaryDirectory(prefix="knotline-") as scratch:
        path = Path(scratch, "checkpoint.pt")
        path.write_bytes(data)
        return torch_safe_load(path, safe_only=True)[0]


def _layers(config: dict[str, Any]) -> list[tuple[Any, str]]:
    """The wiring and kinds of a network's layers, which a family's scales share."""
    return [(sources, kind) for sources, _, kind, _ in config["backbone"] + config["head"]]
