"""The board that the benchmarks send: 31 frames of 2800 × 1024 pixels."""

import shutil
import sys
from pathlib import Path

import cv2

from detection.files import find_images
from detection.synthetic import Wood, generate
from tests.support import REAL_DATA

SCALE_OPTIONS = ["--mm-per-px", "0.06,0.15", "--length-axis", "y"]
FRAMES, SIZE_PX = 31, (2800, 1024)


def write_frames(folder: Path) -> list[Path]:
    """The real `board-a` if it is here, or else a generated board of its size."""
    real = find_images(REAL_DATA / "vsb-boards" / "board-a")
    print(f"Frames: {'board-a' if real else 'generated'}", file=sys.stderr)
    if real:
        return [Path(shutil.copy(path, folder)) for path in real]
    board = cv2.resize(generate(0, Wood(4700, 150)).pixels, (SIZE_PX[0], FRAMES * SIZE_PX[1]))
    paths = [folder / f"frame_{number}.jpg" for number in range(FRAMES)]
    for path, frame in zip(paths, board.reshape(FRAMES, -1, *board.shape[1:]), strict=True):
        cv2.imwrite(str(path), frame)
    return paths
