"""Cuts whole boards into frames at other offsets, and counts the defects that are found each time."""

import argparse
from collections.abc import Sequence

import cv2
import numpy as np

from benchmarks.frames import FRAMES
from detection.commands.options import add_model
from detection.files import find_images
from detection.imaging.decode import Pixels, decode
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.model_file import find_model
from tests.support import REAL_DATA, sources

BOARDS = {"board-a": Scale(0.06, 0.15, "y"), "board-b": Scale(0.12, 0.3, "y"), "board-c": Scale(0.12, 0.3, "y")}


def whole_board(name: str) -> Pixels:
    """Its frames end to end, with belt added beside the narrower ones."""
    frames = [decode(path.read_bytes()) for path in find_images(REAL_DATA / "vsb-boards" / name)]
    width = max(frame.shape[1] for frame in frames)
    return np.concatenate([np.pad(frame, ((0, 0), (0, width - frame.shape[1]), (0, 0)), "edge") for frame in frames])


def count(detector: Detector, board: Pixels, scale: Scale, offset: int, suffix: str, flags: Sequence[int] = ()) -> int:
    seams = [row for row in range(offset, len(board), len(board) // FRAMES) if row]
    files = [cv2.imencode(suffix, frame, flags)[1].tobytes() for frame in np.split(board, seams)]
    return len(detector.on_side(sources(files), scale).defects)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--offsets", type=int, default=20, help="how many to draw at random")
    add_model(parser)
    args = parser.parse_args()
    detector, random = Detector.load(find_model(args.model)), np.random.default_rng(0)
    for name, scale in BOARDS.items():
        board = whole_board(name)
        offsets = [0, *random.integers(1, len(board) // FRAMES, args.offsets)]
        runs = {
            "other offsets, same pixels": [count(detector, board, scale, at, ".bmp") for at in offsets],
            "other offsets, saved as JPEG": [count(detector, board, scale, at, ".jpg") for at in offsets],
            "same offset, other JPEG qualities": [
                count(detector, board, scale, 0, ".jpg", (cv2.IMWRITE_JPEG_QUALITY, quality))
                for quality in (95, *range(85, 95), *range(96, 101))
            ],
        }
        for change, (first, *others) in runs.items():
            off = np.abs(np.divide(others, first) - 1)
            print(
                f"{name}, {change}: {first} defects become {min(others)} to {max(others)}; "
                f"at most {off.max():.1%} off, and under 3% in {(off < 0.03).sum()} of {len(off)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
