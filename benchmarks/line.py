"""Pushes frames over HTTP at a line's pace to a site of its own, and times each board from last frame to grade.

With DATABASE_URL and REDIS_URL set, the site has a new database on that Postgres server and a Celery worker.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.frames import SCALE_OPTIONS, write_frames
from benchmarks.peer import peer_frames_per_second
from tests.site import Site

CONNECTIONS = 4


def run_line(site: Site, frames: list[bytes], rate: float, seconds: float) -> tuple[list[float], float]:
    """Each board's seconds from when its last frame was due to when it had a grade, and the time for them all."""
    started = time.perf_counter()

    def push(number: int) -> str:
        board, frame = divmod(number, len(frames))
        time.sleep(max(0, started + number / rate - time.perf_counter()))
        return str(site.push(frames[frame], board=f"{rate}-{board}", frame=frame, last=frame == len(frames) - 1))

    delays = []
    with ThreadPoolExecutor(CONNECTIONS) as cameras:
        for count, url in enumerate(cameras.map(push, range(round(rate * seconds / len(frames)) * len(frames))), 1):
            if count % len(frames) == 0:
                assert site.finished(url)["status"] == "done"
                delays.append(time.perf_counter() - started - (count - 1) / rate)
    return delays, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=float, default=62.5, help="frames a second; 62.5 is 9.6 m/s")
    parser.add_argument("--seconds", type=float, default=300)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        paths = write_frames(Path(scratch))
        peer, frames = peer_frames_per_second(paths), [path.read_bytes() for path in paths]
        print(f"Ultralytics predict, with no HTTP, disk or database: {peer:.1f} frames/s")
        with Site(Path(scratch)) as site:
            site.add_camera(scale=SCALE_OPTIONS)
            site.finished(site.push_frames(frames, board="first"))
            # Twice the pace is more than two cores can grade, and so shows how much they can.
            for pace, share in ((2, 0.1), (1, 1), (0.5, 0.2)):
                rate, seconds = pace * args.rate, share * args.seconds
                delays, took = run_line(site, frames, rate, seconds)
                graded, fifth = len(delays) * len(frames) / took, max(1, len(delays) // 5)
                print(
                    f"Offered {rate:g} frames/s for {seconds:g} s: graded {graded:.1f} ({graded / peer:.2f}×). "
                    f"Last frame to grade: p95 {np.percentile(delays, 95):.2f} s; "
                    f"median {np.median(delays[:fifth]):.2f} s in the first fifth, "
                    f"{np.median(delays[-fifth:]):.2f} s in the last."
                )


if __name__ == "__main__":
    main()
