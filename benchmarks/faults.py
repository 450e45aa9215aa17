"""Kills a site's processes at random while cameras push boards, and then checks that none was lost or counted twice.

It starts its own Postgres, Redis, web process and two workers on loopback. Exits with 1 if anything is wrong.
"""

import argparse
import json
import random
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError

import psutil

from benchmarks.stocktake import Sent, take_stock
from tests.services import Postgres, Receiver, Redis, wait_for
from tests.site import Site
from tests.support import board_with

CAMERAS = 4
AHEAD = 6  # how far a camera runs ahead of its grades: enough that a worker is busy when it dies
PATIENCE_SECONDS = 180


def designs() -> list[list[bytes]]:
    """Short boards of two frames each, with knots of different sizes."""
    knots = [("dead_knot", 150, 70, size_mm, size_mm, 0) for size_mm in (14, 24, 34, 44)]
    return [board_with(knot, length_mm=300, seed=seed).frames(300) for seed, knot in enumerate(knots)]


class Cameras:
    def __init__(self, site: Any) -> None:
        self.site, self.designs, self.stopped = site, designs(), False
        self.sent: dict[str, Sent] = {}
        self.graded: list[str] = []
        self.failed_requests = 0
        self.may_finish = threading.Event()  # or a quick site would be done before the last kill

    def run(self, numbers: range, prefix: str = "B") -> None:
        waiting: deque[str] = deque()
        for number in numbers:
            name, design = f"{prefix}{number}", number % len(self.designs)
            frames = self.designs[design]
            if number == numbers[-1]:
                self.may_finish.wait()
            urls = [
                self._insist(self.site.push, data, board=name, frame=at, last=at == len(frames) - 1)
                for at, data in enumerate(frames)
            ]
            self.sent[name] = Sent(design, frames, set(urls))
            waiting.append(urls[-1])
            while len(waiting) > (0 if number == numbers[-1] else AHEAD):
                self.graded.append(self._insist(self._grade, waiting.popleft()))

    def _grade(self, url: str) -> str | None:
        return url if self.site.get(url)["status"] in ("done", "failed") else None

    def _insist(self, request: Callable[..., str | None], *arguments: Any, **query: Any) -> str:
        """As a camera does: again and again, until the site has answered."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.stopped and time.monotonic() < deadline:
            try:
                if answer := request(*arguments, **query):
                    return answer
            except (OSError, HTTPException) as error:
                if isinstance(error, HTTPError) and error.code not in (429, 503):
                    raise
                self.failed_requests += 1
            time.sleep(0.3)
        raise TimeoutError("The site has stopped working.")


def kill_inspector(service: Any) -> None:
    """Only the child that inspects boards, which is the largest. Its parent has to replace it."""
    with suppress(psutil.NoSuchProcess):
        max(wait_for(service.children), key=lambda child: child.memory_info().rss).kill()


def restart_alone(server: Any, cameras: Cameras, name: str) -> None:
    """With every worker left running, since killing one would cure it if it had got stuck."""
    server.kill()
    with ThreadPoolExecutor(1) as pool:
        board = pool.submit(cameras.run, range(1), prefix=f"after-{name}-")
        while not board.done():
            time.sleep(0.3)
            server.start()
        board.result()
    server.start()


def run(boards: int, kills: int, seed: int, embedded: bool, stack: ExitStack) -> dict[str, Any]:
    folder, luck = Path(stack.enter_context(TemporaryDirectory())), random.Random(seed)
    servers = {} if embedded else {"postgres": Postgres(folder), "redis": Redis(folder)}
    urls = {name: stack.enter_context(server).url for name, server in servers.items()}
    site = Site(folder, postgres_url=urls.get("postgres", ""), workers=2, REDIS_URL=urls.get("redis", ""))
    site.create(migrated=False)
    stack.callback(site.kill)
    site.start()
    site.add_camera()
    sorter = stack.enter_context(Receiver())
    site.command("shell", "-c", f"Webhook.objects.create(name='sorter', url='{sorter.url}')")

    web, *workers = site.services
    victims = {name: [server] for name, server in servers.items()} | {"web": [web], "inspector": workers or [web]}
    victims |= {"worker": workers} if workers else {}
    cameras = Cameras(site)
    cameras.may_finish.set()
    cameras.run(range(len(cameras.designs)), prefix="undisturbed-")
    cameras.may_finish.clear()
    cameras.graded.clear()

    order = (list(victims) * kills)[:kills]
    luck.shuffle(order)
    moments = sorted(luck.randrange(max(1, boards - CAMERAS * (AHEAD + 1))) for _ in order)  # in boards graded
    plan, killed, started = deque(zip(moments, order, strict=True)), Counter[str](), time.monotonic()
    with ThreadPoolExecutor(CAMERAS) as pool:
        running = [pool.submit(cameras.run, range(first, boards, CAMERAS)) for first in range(CAMERAS)]
        try:
            while sum(camera.done() and not camera.result() for camera in running) < CAMERAS:  # `result` raises
                time.sleep(luck.uniform(0, 0.1))
                if plan and len(cameras.graded) >= plan[0][0]:
                    kind = plan.popleft()[1]
                    victim = luck.choice(victims[kind])
                    kill_inspector(victim) if kind == "inspector" else victim.kill()
                    killed[kind] += 1
                    time.sleep(luck.uniform(0, 1))
                if not plan:
                    cameras.may_finish.set()
                for service in (*servers.values(), *site.services):
                    service.start()  # as a supervisor would
        except Exception:
            print(site.log[-20_000:], file=sys.stderr)
            raise
        finally:
            cameras.stopped = True
            cameras.may_finish.set()
    seconds, graded = time.monotonic() - started, len(cameras.graded)
    cameras.stopped = False
    for name, server in servers.items():
        restart_alone(server, cameras, name)

    def announced() -> set[str]:
        return {json.loads(call.body)["data"]["id"] for call in sorter.calls}

    with suppress(TimeoutError):
        wait_for(lambda: announced() >= set(cameras.sent), PATIENCE_SECONDS)
    problems = [f"{name}: the webhook never heard of it" for name in sorted(set(cameras.sent) - announced())]
    site.kill()
    return {
        "boards": graded,
        "kills": dict(killed),
        "failed_requests": cameras.failed_requests,
        "seconds": round(seconds),
        "problems": take_stock(site.env, cameras.sent) + problems,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=2000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--embedded", action="store_true", help="SQLite and the embedded runner instead")
    args = parser.parse_args()
    with ExitStack() as stack:
        report = run(args.boards, args.kills, args.seed, args.embedded, stack)
    print(json.dumps(report))
    sys.exit(bool(report["problems"]))


if __name__ == "__main__":
    main()
