import json
from functools import cache

import numpy as np
import pytest

from detection.board import read_board_line
from detection.grading import grade
from detection.grading.nhla import face
from detection.grading.nhla.clearings import clearings
from detection.grading.nhla.search import Search
from tests.support import REAL_DATA


def scattered(make_board, seed, count):
    random = np.random.default_rng(seed)
    length_mm, width_mm = random.uniform(1300, 4900), random.uniform(90, 320)
    sizes_mm = {"live_knot": (40, 30), "dead_knot": (30, 20), "crack": (500, 2), "missing_knot": (14, 14)}

    def defect(name):
        size_mm = np.multiply(sizes_mm[name], random.uniform(0.3, 1))
        angle_deg = random.normal(0, 3 if name == "crack" else 90)
        return name, random.uniform(0, length_mm), *size_mm, random.uniform(0, width_mm), angle_deg

    sides = {
        side: [defect(name) for name in random.choice(list(sizes_mm), count).tolist()] for side in ("top", "bottom")
    }
    return make_board(length_mm=length_mm, width_mm=width_mm, **sides)


def test_every_reported_set_of_cuttings_is_legal(make_board, presets, cutting_faults):
    grades = set()
    for seed in range(150):
        board = scattered(make_board, seed, 1 + seed % 12)
        verdict = grade(board, presets["nhla"])
        assert cutting_faults(board, verdict) == set(), seed
        grades.add(verdict.grade)
    assert grades == {*presets["nhla"].grades, None}


def test_the_checker_finds_cuttings_that_are_not_legal(make_board, presets, cutting_faults):
    verdict = grade(make_board(), presets["nhla"])
    knotty = make_board(top=[("dead_knot", 900, 9, 9)])
    assert cutting_faults(knotty, verdict) == {"not clear", "unsound back"}
    doubled = verdict.model_copy(update={"cuttings": verdict.cuttings[:1] * 2})
    assert cutting_faults(make_board(), doubled) == {"overlap", "not enough"}


def test_the_wood_beside_a_slanting_crack_is_usable(make_board, presets):
    crack = [("crack", 1220, 2440, 1, 110, 4)]  # its bounding box leaves under an inch on each side
    assert grade(make_board(length_mm=2440, width_mm=220, top=crack, bottom=crack), presets["nhla"]).grade == "2A"


@pytest.mark.parametrize("seed", range(25))
def test_the_search_finds_as_much_as_trying_every_rip_and_cross_cut(seed):
    random, length, width = np.random.default_rng(seed), 10, 8
    sizes, count = ((2, 4), (3, 3)) if seed % 2 else ((2, 3),), 1 + seed % 3
    spots = random.integers(0, (length, width), (4, 2))

    @cache
    def most(x0, y0, x1, y1, count):
        if not count or not any(x1 - x0 >= long and y1 - y0 >= wide for long, wide in sizes):
            return 0
        if not any(x0 <= x < x1 and y0 <= y < y1 for x, y in spots.tolist()):
            return (x1 - x0) * (y1 - y0)
        halves = [((x0, y0, x, y1), (x, y0, x1, y1)) for x in range(x0 + 1, x1)]
        halves += [((x0, y0, x1, y), (x0, y, x1, y1)) for y in range(y0 + 1, y1)]
        return max(most(*a, some) + most(*b, count - some) for a, b in halves for some in range(count + 1))

    best, (boxes, _) = most(0, 0, length, width, count), clearings(np.c_[spots, spots + 1], length, width, 2, 3)
    assert Search(sizes, best, 10**6, near_miss=False).run(boxes, count).total == best


def test_a_search_that_runs_out_of_steps_says_so_and_still_gives_legal_cuttings(
    make_board, presets, cutting_faults, monkeypatch
):
    board = scattered(make_board, 4, 8)
    assert not grade(board, presets["nhla"]).cut_short
    monkeypatch.setattr(face, "MAX_STEPS", 30)
    verdict = grade(board, presets["nhla"])
    assert (verdict.cut_short, cutting_faults(board, verdict)) == (True, set())
    assert "step limit" in verdict.notes[-1]


@pytest.mark.realdata
@pytest.mark.parametrize(("name", "least"), [("ordinary", 0.86), ("hard", 0.68)])
def test_red_oak_boards_get_their_known_grades_with_legal_cuttings(presets, cutting_faults, name, least):
    agreed = []
    for line in (REAL_DATA / "red-oak" / f"{name}.jsonl").read_text().splitlines():
        board = read_board_line(line)
        verdict = grade(board, presets["nhla"])
        assert cutting_faults(board, verdict) == set(), board.id
        agreed.append(verdict.grade == json.loads(line)["grade"])
    assert np.mean(agreed) >= least
