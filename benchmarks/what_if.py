"""Fills a scratch database with boards of 60 defects, and times a what-if over all of them, with prices.

With DATABASE_URL set, the scratch database is a new one on that Postgres server.
"""

import argparse
import json
import resource
import time
from typing import Any

import numpy as np
from tqdm import tqdm

from benchmarks.scratch import logged_in, scratch_site
from detection.geometry import Defects, box_corners

LENGTH_MM, WIDTH_MM, DEFECTS_A_FACE = 4800, 150, 30
_SHARES = {"live_knot": 0.55, "dead_knot": 0.25, "knot_with_crack": 0.03, "resin": 0.08, "crack": 0.07, "marrow": 0.02}
_DISTINCT_BOARDS = 2000  # the rest repeat these, so that loading takes a minute rather than an hour


def random_face(random: np.random.Generator, coarseness: float) -> Defects:
    """Small enough for boards to spread over the grades, which makes the rules try every column."""
    classes = random.choice(list(_SHARES), DEFECTS_A_FACE, p=list(_SHARES.values()))
    is_knot = np.char.find(classes, "knot") >= 0
    size_mm = random.lognormal(np.log(coarseness), 0.35, DEFECTS_A_FACE)
    place_mm = random.uniform((0, 10), (LENGTH_MM, WIDTH_MM - 10), (DEFECTS_A_FACE, 2))
    shape = np.where(
        is_knot, [size_mm, size_mm * 0.8, random.uniform(0, 3, DEFECTS_A_FACE)], [size_mm * 3, size_mm / 5, 0 * size_mm]
    )
    return Defects.of(classes, box_corners(np.c_[place_mm, shape.T]), random.uniform(0.4, 1, DEFECTS_A_FACE))


def load(boards: int, terms: Any) -> None:
    """Stores and grades some boards as the site does, and has the database repeat their rows."""
    from django.db import connection, transaction
    from django.utils import timezone

    from detection.imaging.layout import Layout, Stretch
    from detection.sides import InspectedSide
    from webapp.boards.models import Board, Defect, Lot, Side
    from webapp.boards.results import regrade, store_side
    from webapp.registry.versions import active_version

    random, now, version = np.random.default_rng(0), timezone.now(), active_version()
    lot, distinct = Lot.objects.create(name="Benchmark", thickness_mm=25), min(boards, _DISTINCT_BOARDS)
    stretches = [
        Stretch(frame=0, origin_mm=0, x_mm=(x, x + 200), centre_mm=(90.25, 90.5)) for x in range(0, LENGTH_MM, 200)
    ]
    layout = Layout(length_mm=LENGTH_MM, width_mm=WIDTH_MM, complete=True, stretches=stretches)
    with transaction.atomic():
        for number in tqdm(range(distinct), "Grading"):
            board = Board.objects.create(
                name=f"B{number}", lot=lot, model_version=version, scanned_at=now, last_scan_at=now, status="done"
            )
            coarseness = random.uniform(4, 16)
            for name in ("top", "bottom"):
                side = Side.objects.create(board=board, name=name, state="complete", length_axis="x", last_scan_at=now)
                store_side(side, InspectedSide(layout, random_face(random, coarseness)), version)
            regrade(board, terms)
            board.save()

    rows_a_board = {"board_id": 1, "side_id": 2}
    for first in tqdm(range(distinct, boards, distinct), "Repeating"):
        for model, rows in ((Board, 1), (Side, 2), (Defect, 2 * DEFECTS_A_FACE)):
            table, steps = model._meta.db_table, rows_a_board | {"id": rows}
            columns = [str(field.column) for field in model._meta.concrete_fields]
            values = [f'"{name}" + {steps[name] * first}' if name in steps else f'"{name}"' for name in columns]
            with connection.cursor() as cursor:
                cursor.execute(
                    f"INSERT INTO {table} ({json.dumps(columns)[1:-1]}) SELECT {', '.join(values)} FROM {table} "
                    f"WHERE id <= {rows * min(distinct, boards - first)} ORDER BY id"
                )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")  # Postgres soon would by itself


def run(boards: int) -> None:
    from django.db import connection
    from django.http import QueryDict

    from detection.grading import edited
    from webapp.accounts.models import User
    from webapp.boards.terms import Terms
    from webapp.grades import scope
    from webapp.grades.models import PriceListVersion, RuleSetVersion, WhatIf
    from webapp.grades.presets import default_rule_set
    from webapp.grades.what_if import preview
    from webapp.grades.what_if.tally import Tally

    usual = default_rule_set()
    rows = [{"grade": grade, "price": 800 - 150 * at} for at, grade in enumerate(usual.grades)]
    prices = PriceListVersion.objects.create(name="Prices", version=1, definition={"prices": rows})
    load(boards, Terms(usual, prices))
    tighter = edited(usual.rules, cells={"dead_knot": ["5%", "10%", "10% + 10 mm", "10% + 20 mm", "any"]})
    tried = RuleSetVersion.objects.create(name="own/tighter", version=1, definition=tighter.model_dump(mode="json"))
    what_if = WhatIf(rule_set=tried)
    chosen = scope.graded_boards(QueryDict())
    assert chosen.is_valid()
    client = logged_in("qa")
    preview.start(what_if, chosen, User.objects.get())

    started, cpu_started = time.perf_counter(), time.process_time()
    with tqdm(desc="What-if", total=100) as bar:

        def show(share_done: float) -> None:
            bar.update(int(share_done * 100) - bar.n)

        preview.preview(what_if, show)
    took, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    tally = Tally(WhatIf.objects.get())
    matrix = tally.matrix()
    print(
        f"{tally.boards:,} boards on {connection.display_name}: {took:.1f} s ({cpu:.1f} s of this process's CPU), "
        f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB. {tally.moved:,} change grade; "
        f"after: {dict(zip(matrix['columns'], matrix['totals'], strict=True))}"
    )
    client.get("/what-if/")  # loads the views and templates
    for page in (what_if.get_absolute_url(), f"{what_if.get_absolute_url()}boards/"):
        started, cpu_started = time.perf_counter(), time.process_time()
        assert client.get(page).status_code == 200
        print(f"{page}: {time.perf_counter() - started:.2f} s ({time.process_time() - cpu_started:.2f} s of CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=100_000)
    boards = parser.parse_args().boards
    with scratch_site():
        run(boards)


if __name__ == "__main__":
    main()
