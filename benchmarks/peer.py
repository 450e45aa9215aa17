"""The peer: YOLO11n-OBB through Ultralytics' `predict`, with every core."""

import time
from collections.abc import Sequence
from pathlib import Path

import cv2
import torch

import detection.networks  # noqa: F401  (sets Ultralytics offline)
from detection.threads import CORES

from ultralytics import YOLO  # isort: skip


def peer_frames_per_second(frames: Sequence[Path], rounds: int = 5, device: str = "cpu") -> float:
    """Its weights are untrained, so it has no boxes to suppress. That is in its favour."""
    model, fastest = YOLO("yolo11n-obb.yaml"), 0.0
    for _ in range(rounds):
        started = time.perf_counter()
        for frame in frames:
            pixels = cv2.imread(str(frame))
            assert pixels is not None
            model.predict(cv2.resize(pixels, (352, 320)), imgsz=(320, 352), device=device, verbose=False)
        fastest = max(fastest, len(frames) / (time.perf_counter() - started))
        torch.set_num_threads(CORES)  # its first call leaves one core idle
        cv2.setNumThreads(CORES)
    return fastest
