"""One training run, from labelled images to a model file."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import torch

from detection.errors import InputError
from detection.imaging.scale import Scale
from detection.model_file import Card, write_model
from detection.training.crops import Crops
from detection.training.data import TrainingData
from detection.training.package import package
from detection.training.recipe import Recipe
from detection.training.trainer import CHECKPOINT, Trainer


def train(
    data: TrainingData,
    scale: Scale,
    recipe: Recipe,
    output: Path,
    credit: str,
    on_epoch: Callable[[int, dict[str, float]], None],
) -> Card:
    """Progress is kept in a folder beside `output` until the model file is written."""
    folder = output.absolute().with_name(output.name + ".training")
    checkpoint, plan_file = folder / CHECKPOINT, folder / "plan.json"
    plan = recipe.model_dump(exclude={"epochs"}) | {
        "scale": asdict(scale),
        "classes": data.classes,
        "data": data.digest,
    }
    if checkpoint.exists() and json.loads(plan_file.read_text()) != plan:
        raise InputError(f"{folder} holds a run with other data or settings. Delete it, or name another output.")
    folder.mkdir(parents=True, exist_ok=True)
    plan_file.write_text(json.dumps(plan))

    crops = Crops(data.training, data.classes, scale, recipe)
    done = torch.load(checkpoint, "cpu", weights_only=True)["epochs"] if checkpoint.exists() else 0
    if done > recipe.epochs:
        raise InputError(f"{folder} holds a run that is already {done} epochs long. Ask for at least that many.")
    if done < recipe.epochs:
        Trainer(crops, folder, on_epoch).train()
    averaged = torch.load(checkpoint, "cpu", weights_only=True)["averaged"]
    model = package({name: tensor.numpy() for name, tensor in averaged.items()}, crops, data.validation, credit)
    write_model(model, output)
    shutil.rmtree(folder)
    return model.card
