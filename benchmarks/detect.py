"""Times `knotline detect`, from files to JSON, against Ultralytics on the same frames."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.frames import FRAMES, SCALE_OPTIONS, write_frames
from benchmarks.papers import compare_with_torch
from benchmarks.peer import peer_frames_per_second
from detection.inference.torch_backend import has_cuda
from detection.model_file import bundled_models
from tests.support import ROOT

BOARDS = 16


def lines_per_second(device: str, *arguments: str | Path) -> tuple[float, float]:
    """The rate after the first quarter of the output, and the seconds until its first line."""
    command = [sys.executable, ROOT / "manage.py", "detect", *arguments, *SCALE_OPTIONS]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"KNOTLINE_DEVICE": device}) as process:
        times = [time.perf_counter() for _ in process.stdout or ()]
    if process.returncode:
        sys.exit("detect failed")
    steady = times[len(times) // 4 :]
    return (len(steady) - 1) / (steady[-1] - steady[0]), times[0] - started


def compare_with_peer(device: str, frames: list[Path], folders: list[Path]) -> None:
    peer = peer_frames_per_second(frames, device=device)
    print(f"On {device.upper()}\n{'Ultralytics predict':<28}{peer:6.1f} frames/s")
    runs = {f"detect, {name}": (1, f"--model={name}") for name in bundled_models()}
    for label, (frames_a_line, option) in (runs | {"detect --as-board, default": (FRAMES, "--as-board")}).items():
        rate, first = lines_per_second(device, option, *folders)
        rate *= frames_a_line
        print(f"{label:<28}{rate:6.1f} frames/s  {rate / peer:.2f}×  first line after {first:.1f} s")


def main() -> None:
    cuda = has_cuda()  # asked first, since Ultralytics may hide the device once it has run on the CPU
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(BOARDS)]
        folders[0].mkdir()
        frames = write_frames(folders[0])
        for folder in folders[1:]:
            folder.symlink_to(folders[0])
        if cuda:
            compare_with_peer("cuda", frames, folders)
        else:
            print("CUDA is untimed: this machine has no CUDA device.")
        compare_with_peer("cpu", frames, folders)
        compare_with_torch(frames)


if __name__ == "__main__":
    main()
