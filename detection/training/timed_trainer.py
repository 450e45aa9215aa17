"""Goes on training a network for as long as a clock allows."""

import math
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader

from detection.training.clock import Clock
from detection.training.crops import Crops, collate
from detection.training.trainer import Trainer

_ENDLESS = range(10**9)
_WARMUP_STEPS, _FEWEST_STEPS = 20, 3


class TimedTrainer(Trainer):
    """One endless epoch. The learning rate falls with the time that is left, however many steps fit into it."""

    def __init__(self, network: nn.Module, crops: Crops, folder: Path, clock: Clock) -> None:
        super().__init__(crops, folder, lambda epoch, losses: None, network)
        # Torch's threads wait for each other at every layer, so one that shares a core with inspection stalls all.
        torch.set_num_threads(max(1, torch.get_num_threads() // 2))
        self.clock = clock
        self.steps, self.share, self._last_step_s = 0, 0.0, clock.elapsed_s
        self.add_callback("on_train_batch_start", TimedTrainer._set_rate)
        self.add_callback("on_train_batch_end", TimedTrainer._advance)

    def get_dataloader(self, dataset_path: object, batch_size: int = 16, rank: int = 0, mode: str = "train") -> Any:
        return DataLoader(self.crops, batch_size, sampler=_ENDLESS, collate_fn=collate, num_workers=self.args.workers)

    def _set_rate(self) -> None:
        final = self.crops.recipe.final_rate_share
        falling = final + (1 - final) * (1 + math.cos(math.pi * self.share)) / 2
        for group in self.optimizer.param_groups:
            group["lr"] = group["initial_lr"] * falling * min(1, (self.steps + 1) / _WARMUP_STEPS)

    def _advance(self) -> None:
        self.steps += 1
        self.clock.step({name: float(loss) for name, loss in self.loss_items.items()})
        now_s = self.clock.elapsed_s
        step_s, left_s = now_s - self._last_step_s, max(self.clock.training_ends_s - now_s, 0)
        self.share += (1 - self.share) * step_s / (step_s + left_s or 1)
        self._last_step_s, self.stop = now_s, left_s == 0 and self.steps >= _FEWEST_STEPS

    def save_model(self) -> bool:
        return False  # a budget of time cannot be resumed
