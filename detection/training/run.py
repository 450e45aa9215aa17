"""One training run, from labelled images to a model file."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import torch

from detection.errors import InputError
from detection.imaging.scale import Scale
from detection.model_file import Card, Model, write_model
from detection.training.crops import Crops
from detection.training.data import TrainingData
from detection.training.package import package
from detection.training.parent import inherited_classes, inherited_network, lineage
from detection.training.recipe import Recipe
from detection.training.trainer import CHECKPOINT, Trainer

OnEpoch = Callable[[Recipe, int, dict[str, float]], None]  # told each finished epoch's number and mean losses


def plan_of(data: TrainingData, scale: Scale, recipe: Recipe) -> dict[str, Any]:
    """What must be the same for a run to be continued. It may be given more epochs."""
    sources = {"scale": asdict(scale), "classes": data.classes, "data": data.digest}
    return recipe.model_dump(mode="json", exclude={"epochs"}) | sources


def train(
    data: TrainingData,
    scale: Scale,
    recipe: Recipe,
    output: Path,
    credit: str,
    on_epoch: OnEpoch,
    parent: Model | None = None,
) -> Card:
    """Progress is kept in a folder beside `output` until the model file is written."""
    folder = output.absolute().with_name(output.name + ".training")
    checkpoint, plan_file = folder / CHECKPOINT, folder / "plan.json"
    origin: dict[str, Any] = lineage(parent, credit) if parent else {"credit": credit}
    plan = plan_of(data, scale, recipe) | ({"parent": origin["parent"]["weights_sha256"]} if parent else {})
    if checkpoint.exists() and json.loads(plan_file.read_text()) != plan:
        raise InputError(f"{folder} holds a run with other data or settings. Delete it, or name another output.")
    folder.mkdir(parents=True, exist_ok=True)
    plan_file.write_text(json.dumps(plan))

    classes = inherited_classes(parent.card, data.classes) if parent else data.classes
    crops = Crops(data.training, classes, scale, recipe)
    done = torch.load(checkpoint, "cpu", weights_only=True)["epochs"] if checkpoint.exists() else 0
    if done > recipe.epochs:
        raise InputError(f"{folder} holds a run that is already {done} epochs long. Ask for at least that many.")
    if done < recipe.epochs:
        taught = {name for sample in data.training for name in sample.classes}
        network = inherited_network(parent, classes, taught) if parent else None
        Trainer(crops, folder, partial(on_epoch, recipe), network).train()
    averaged = torch.load(checkpoint, "cpu", weights_only=True)["averaged"]
    model = package({name: tensor.numpy() for name, tensor in averaged.items()}, crops, data.validation, origin)
    write_model(model, output)
    shutil.rmtree(folder)
    return model.card
