"""Grading: agreement with known NHLA grades, and the processor time that each job takes."""

import json
import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from detection.board import FACES, Board, read_board_line
from detection.geometry import Defects, box_corners
from detection.grading import PriceList, Rules, appraise, best_grade, doubts, grade, load_rules
from tests.support import REAL_DATA

LENGTH_MM = 4800
# Each class's share of the defects, and its usual length and width in mm.
MIX = {
    "live_knot": (0.45, 14, 11),
    "dead_knot": (0.3, 12, 10),
    "knot_with_crack": (0.03, 25, 20),
    "missing_knot": (0.01, 12, 10),
    "crack": (0.06, 90, 2),
    "resin": (0.08, 35, 4),
    "marrow": (0.03, 120, 5),
    "quartzity": (0.04, 150, 15),
}


def softwood(seed: int, defects_a_face: int = 30) -> Board:
    random, table = np.random.default_rng(seed), np.array(list(MIX.values()))

    def face() -> Defects:
        kinds = random.choice(len(MIX), defects_a_face, p=table[:, 0])
        centres_mm = random.uniform(0, (LENGTH_MM, 150), (defects_a_face, 2))
        sizes_mm = table[kinds, 1:] * random.lognormal(0, 0.5, (defects_a_face, 1))
        corners_mm = box_corners(np.c_[centres_mm, sizes_mm, random.normal(0, 0.1, defects_a_face)])
        return Defects.of(np.array(list(MIX))[kinds], corners_mm, random.beta(4, 1.5, defects_a_face))

    return Board(str(seed), LENGTH_MM, 150, {side: face() for side in FACES}, thickness_mm=25)


def clustered(seed: int) -> Board:
    """500 small holes in clusters on a wide board. They leave many clearings, which is what makes a search long."""
    random, clusters = np.random.default_rng(seed), 3 + seed % 8

    def face() -> Defects:
        centres_mm = random.uniform(0, (LENGTH_MM, 400), (clusters, 2))[random.integers(0, clusters, 250)]
        centres_mm += random.normal(0, (120, 20), (250, 2))
        boxes = np.c_[centres_mm, random.uniform(3, 12, (250, 2)), random.random(250)]
        return Defects.of(["missing_knot"] * 250, box_corners(boxes))

    return Board(str(seed), LENGTH_MM, 400, {side: face() for side in FACES})


def timed_ms(job: Callable[[Board], object], boards: list[Board]) -> list[float]:
    times_ms = []
    for board in boards:
        started = time.process_time()
        job(board)
        times_ms.append(1000 * (time.process_time() - started))
    return times_ms


def report(label: str, times_ms: list[float]) -> None:
    mean, p95 = np.mean(times_ms), np.percentile(times_ms, 95)
    print(
        f"{label:<50}mean {mean:7.2f} ms  p95 {p95:7.2f} ms  most {max(times_ms):7.2f} ms  {1000 / mean:6.0f} boards/s"
    )


def agreement(name: str, rules: Rules) -> None:
    lines = (REAL_DATA / "red-oak" / f"{name}.jsonl").read_text().splitlines()
    pairs = Counter((json.loads(line)["grade"], best_grade(read_board_line(line), rules)) for line in lines)
    agreed = sum(pairs[each, each] for each in rules.grades)
    print(f"\n{name}: {agreed} of {len(lines)} agree, {agreed / len(lines):.1%}. Rows are the known grades.")
    print(" " * 4 + "".join(f"{each:>6}" for each in (*rules.grades, "below")))
    for known in rules.grades:
        print(f"{known:<4}" + "".join(f"{pairs[known, found]:>6}" for found in (*rules.grades, None)))
    report(f"nhla, grade, {name}", timed_ms(partial(grade, rules=rules), list(map(read_board_line, lines))))


def doubts_and_value(board: Board, rules: Rules, prices: PriceList) -> None:
    verdict = grade(board, rules)
    doubts(board, rules, verdict)
    appraise(board, rules, prices, verdict)


def main() -> None:
    for name, count in (("en-1611-1", 2000), ("gost-8486", 2000), ("nhla", 200)):
        rules = load_rules(name)
        rows = [{"grade": each, "price": 500 * 0.75**column} for column, each in enumerate(rules.grades)]
        prices = PriceList.model_validate({"prices": rows, "lengths_mm": list(range(1800, 5401, 300))})
        boards = list(map(softwood, range(count)))
        report(f"{name}, grade alone, 60 defects", timed_ms(partial(best_grade, rules=rules), boards))
        everything = partial(doubts_and_value, rules=rules, prices=prices)
        report(f"{name}, grade, borderline and trim, 60 defects", timed_ms(everything, boards[: count // 10]))
    nhla, crowded = load_rules("nhla"), list(map(clustered, range(24)))
    report("nhla, grade, 500 defects", timed_ms(partial(grade, rules=nhla), crowded))
    print(f"{sum(grade(board, nhla).cut_short for board in crowded)} of those {len(crowded)} searches were cut short")
    if REAL_DATA.is_dir():
        agreement("ordinary", nhla)
        agreement("hard", nhla)


if __name__ == "__main__":
    main()
