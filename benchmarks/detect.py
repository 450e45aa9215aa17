"""Times `knotline detect`, from files to JSON, against Ultralytics on the same frames."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.frames import FRAMES, SCALE_OPTIONS, write_frames
from benchmarks.peer import peer_frames_per_second
from detection.model_file import bundled_models
from tests.support import ROOT

BOARDS = 16


def lines_per_second(*arguments: str | Path) -> tuple[float, float]:
    """The rate after the first quarter of the output, and the seconds until its first line."""
    command = [sys.executable, ROOT / "manage.py", "detect", *arguments, *SCALE_OPTIONS]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"KNOTLINE_DEVICE": "cpu"}) as process:
        times = [time.perf_counter() for _ in process.stdout or ()]
    if process.returncode:
        sys.exit("detect failed")
    steady = times[len(times) // 4 :]
    return (len(steady) - 1) / (steady[-1] - steady[0]), times[0] - started


def main() -> None:
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(BOARDS)]
        folders[0].mkdir()
        frames = write_frames(folders[0])
        for folder in folders[1:]:
            folder.symlink_to(folders[0])
        peer = peer_frames_per_second(frames)
        print(f"{'Ultralytics predict':<28}{peer:6.1f} frames/s")
        runs = {f"detect, {name}": (1, f"--model={name}") for name in bundled_models()}
        for label, (frames_a_line, option) in (runs | {"detect --as-board, default": (FRAMES, "--as-board")}).items():
            rate, first = lines_per_second(option, *folders)
            rate *= frames_a_line
            print(f"{label:<28}{rate:6.1f} frames/s  {rate / peer:.2f}×  first line after {first:.1f} s")


if __name__ == "__main__":
    main()
