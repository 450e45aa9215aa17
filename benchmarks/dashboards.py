"""Loads a year of boards into a scratch database, and times the dashboards and the board list on it.

The database is SQLite, or a new one on the Postgres server that DATABASE_URL names, or with --postgres one on a server
of its own. It is removed afterwards, unless --keep names a folder for it.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db import connection
from tqdm import tqdm

from benchmarks.scratch import logged_in, scratch_site


def fill(boards: int, totals_only: bool = False) -> None:
    """Unless an earlier run has."""
    from benchmarks.year.load import load
    from benchmarks.year.sql import execute
    from webapp.mill.models import Mill

    if not (loaded := settings.DATA_DIR.with_name("loaded")).exists():
        if Mill.objects.exists():
            sys.exit(f"The loading of {loaded.parent} was cut off. Remove that folder.")
        load(boards, totals_only)
        if connection.vendor == "postgresql":  # as autovacuum would have done by now
            execute("VACUUM ANALYZE")
        connection.close()
        loaded.touch()


def time_pages(paths: list[str], repeats: int) -> dict[str, dict[str, float]]:
    """One page after another, round and round. The site caches no figure."""
    client, times = logged_in("manager"), np.zeros((repeats + 1, len(paths)))
    for turn, at in tqdm(list(np.ndindex(times.shape)), "Timing", unit="page", disable=None):
        started = time.perf_counter()
        answer = client.get(paths[at])
        body = answer.getvalue()
        times[turn, at] = 1000 * (time.perf_counter() - started)
        if answer.status_code != 200 or b"is-invalid" in body:
            sys.exit(f"{paths[at]} was refused.")
    p50, p95 = np.percentile(times[1:], [50, 95], axis=0).round(1)  # the first turn loads the templates
    return {path: {"p50_ms": p50[at], "p95_ms": p95[at]} for at, path in enumerate(paths)}


def measure(options: argparse.Namespace) -> dict[str, Any]:
    from benchmarks.year.paths import list_paths, summary_paths
    from webapp.analytics.totals.reading import Scope, total

    counted = total(Scope(), ["defects"])
    pages = time_pages(summary_paths() + ([] if options.totals_only else list_paths()), options.repeats)
    worst = max(pages, key=lambda path: pages[path]["p95_ms"])
    return {
        "database": connection.vendor,
        "boards": counted["boards"],
        "defects": counted["defects"],
        "worst_p95_ms": pages[worst]["p95_ms"],
        "worst_page": worst,
        "pages": pages,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=100_000)
    parser.add_argument("--totals-only", action="store_true", help="load the totals alone, and time no lists")
    parser.add_argument("--postgres", action="store_true", help="start a Postgres for it, with default settings")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the database there, or reuse the one there")
    parser.add_argument("--repeats", type=int, default=20, help="requests for each page")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.boards < 100 or options.repeats < 1:
        parser.error("give at least 100 boards and one repeat")
    if options.keep and os.environ.get("DATABASE_URL") and not options.postgres:
        parser.error("--keep cannot keep a database on DATABASE_URL's server; add --postgres")
    name = f"{'postgres' if options.postgres else 'sqlite'}-{options.boards}{'-totals' * options.totals_only}"
    with scratch_site(options.keep and options.keep.resolve() / name, options.postgres):
        fill(options.boards, options.totals_only)
        result = measure(options)
    if options.json:
        print(json.dumps(result))
        return
    print(f"{result['boards']:,} boards with {result['defects']:,} defects on {result['database']}\n p50 ms  p95 ms")
    for path, page in sorted(result["pages"].items(), key=lambda item: item[1]["p95_ms"]):
        print(f"{page['p50_ms']:7.0f} {page['p95_ms']:7.0f}  {path}")


if __name__ == "__main__":
    main()
