"""Ultralytics' training loop, on crops in millimetres, with checkpoints that hold tensors and no code."""

from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch.utils.data import DataLoader

from detection.networks.architectures import build_network
from detection.threads import USABLE_CORES
from detection.training.crops import Crops, collate
from detection.training.precision import cpu_has_bfloat16, keep_depthwise_in_float32

from ultralytics.engine.trainer import BaseTrainer  # isort: skip  (after detection.networks has set it offline)
from ultralytics.utils.loss import E2ELoss  # isort: skip

CHECKPOINT = "checkpoint.pt"


class Trainer(BaseTrainer):
    """Trains in `folder`, going on from the checkpoint there. The averaged weights, `ema.ema`, are the result."""

    def __init__(
        self,
        crops: Crops,
        folder: Path,
        on_epoch: Callable[[int, dict[str, float]], None],
        network: torch.nn.Module | None = None,
    ) -> None:
        self.crops, self.checkpoint, self.on_epoch, self.network = crops, folder / CHECKPOINT, on_epoch, network
        recipe = crops.recipe
        super().__init__(
            overrides={
                "task": "obb",
                "model": recipe.architecture,
                "save_dir": str(folder),
                "imgsz": max(recipe.crop_px),
                "epochs": recipe.epochs,
                "batch": recipe.batch,
                "nbs": recipe.batch * recipe.batches_per_step,
                "optimizer": recipe.optimizer,
                "lr0": recipe.learning_rate,
                "lrf": recipe.final_rate_share,
                "cos_lr": recipe.schedule == "cosine",
                "momentum": recipe.momentum,
                "weight_decay": recipe.weight_decay,
                "warmup_epochs": recipe.warmup_epochs,
                "warmup_bias_lr": 0.1 if recipe.optimizer == "SGD" else 0.0,
                "seed": recipe.seed,
                "amp": "bf16" if torch.cuda.is_available() and torch.cuda.is_bf16_supported(False) else False,
                "close_mosaic": 0,
                "patience": 0,
                "deterministic": False,
                "plots": False,
            }
        )
        self.bfloat16_on_cpu = self.device.type == "cpu" and cpu_has_bfloat16()
        torch.set_num_threads(USABLE_CORES)  # Ultralytics leaves one core idle
        self.add_callback("on_train_epoch_start", lambda trainer: setattr(crops, "epoch", trainer.epoch))

    def get_dataset(self) -> dict[str, Any]:
        return {"train": None, "val": None, "nc": len(self.crops.classes), "names": dict(enumerate(self.crops.classes))}

    def get_dataloader(self, dataset_path: object, batch_size: int = 16, rank: int = 0, mode: str = "train") -> Any:
        lone_crop = len(self.crops) % batch_size == 1  # batch norm cannot train on one value, as after global pooling
        return DataLoader(
            self.crops, batch_size, collate_fn=collate, num_workers=self.args.workers, drop_last=lone_crop
        )

    def build_optimizer(self, *args: Any, **kwargs: Any) -> torch.optim.Optimizer:
        optimizer = super().build_optimizer(*args, **kwargs)
        if isinstance(optimizer, torch.optim.AdamW):
            for group in optimizer.param_groups:
                group["fused"] = True  # Ultralytics asks for it only on CUDA
        return optimizer

    def starting_network(self) -> torch.nn.Module:
        if self.network is not None:
            return self.network
        recipe, resuming = self.crops.recipe, self.checkpoint.exists()
        return build_network(recipe.architecture, len(self.crops.classes), recipe.pretrained and not resuming)

    def setup_model(self) -> dict[str, Any] | None:
        self.model: Any = self.starting_network().to(memory_format=torch.channels_last)
        if self.bfloat16_on_cpu:
            keep_depthwise_in_float32(self.model)
        return torch.load(self.checkpoint, map_location="cpu", weights_only=True) if self.checkpoint.exists() else None

    def set_model_attributes(self) -> None:
        self.model.args = self.args

    def preprocess_batch(self, batch: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        if self.bfloat16_on_cpu:  # called inside Ultralytics' autocast block, which restores this on leaving
            torch.set_autocast_enabled("cpu", True)
        batch = {name: tensor.to(self.device, non_blocking=True) for name, tensor in batch.items()}
        return batch | {"img": batch["img"].float() / 255}

    def resume_training(self, ckpt: dict[str, Any] | None) -> None:
        if ckpt:
            self.model.load_state_dict(ckpt["model"])
            self.optimizer.load_state_dict(ckpt["optimizer"])
            self.ema.ema.load_state_dict(ckpt["averaged"])
            self.ema.updates, self.start_epoch = ckpt["updates"], ckpt["epochs"]
            self.model.criterion = self.model.init_criterion()
            if isinstance(self.model.criterion, E2ELoss):  # it shifts weight between two heads with each epoch
                for _ in range(self.start_epoch):
                    self.model.criterion.update()

    def save_model(self) -> bool:
        state = {
            "model": self.model.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "averaged": self.ema.ema.state_dict(),
            "updates": self.ema.updates,
            "epochs": self.epoch + 1,
        }
        partial = self.checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.checkpoint)
        self.on_epoch(self.epoch + 1, {name: float(loss) for name, loss in self.tloss.items()})
        return True

    # The model is scored once, in millimetres and through the runtime that ships, so Ultralytics' scoring is off.

    def get_validator(self) -> Any:
        return SimpleNamespace(metrics=SimpleNamespace(keys=[]))

    def validate(self) -> tuple[dict[str, float], None]:
        return {}, None

    def final_eval(self) -> None:
        pass
