"""Compares what a stopped site holds with what its cameras were told that it had accepted."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import django
from django.core.management import call_command
from django.db.models import Sum


class Sent(NamedTuple):
    design: int
    frames: list[bytes]
    urls: set[str]


def take_stock(environment: Mapping[str, str], sent: Mapping[str, Sent]) -> list[str]:
    """What is wrong. Each board must equal the first that was sent of its design."""
    os.environ.update(environment)
    django.setup()
    problems = [*_check_boards(sent), *_check_counts(len(sent))]
    totals = _totals()
    call_command("rebuild_totals", verbosity=0)
    if totals != _totals():
        problems.append("The totals differ from a recount.")
    return problems


def _check_boards(sent: Mapping[str, Sent]) -> Iterator[str]:
    from webapp.boards.models import Board
    from webapp.intake.models import Job
    from webapp.storage import read_stored

    if (boards := Board.objects.count(), jobs := Job.objects.count()) != (len(sent), 0):
        yield f"{len(sent)} boards were acknowledged, and the site has {boards}, with {jobs} jobs left."
    expected: dict[int, Any] = {}
    for name, (design, frames, urls) in sent.items():
        found = Board.objects.filter(name=name)
        if len(found) != 1 or {int(url.rpartition("/")[2]) for url in urls} != {found[0].pk}:
            yield f"{name}: its frames were acknowledged as {sorted(urls)}, and {len(found)} boards have its name"
            continue
        board, side = found[0], found[0].sides.get()
        result = board.grade, board.defect_counts, list(side.defects.values_list("defect_class", "corners_mm"))
        if board.status != Board.Status.DONE or board.result_version != 1 or board.incomplete:
            yield f"{name}: {board.status}, graded {board.result_version} times. {board.problem}"
        elif not result[2] or result != expected.setdefault(design, result):
            yield f"{name}: its result is not that of an undisturbed board"
        if [read_stored(str(scan.file)) for scan in side.scans.order_by("frame")] != frames:
            yield f"{name}: its stored scans are not what was sent"


def _check_counts(boards: int) -> Iterator[str]:
    from webapp.analytics.models import SUM_TABLES

    for table in SUM_TABLES:
        if (counted := table.objects.filter(defect_class="").aggregate(all=Sum("boards"))["all"]) != boards:
            yield f"{table.__name__} counts {counted} of {boards} boards."


def _totals() -> Counter[str]:
    from webapp.analytics.totals.ledger import TABLES

    return Counter(repr((table, row)) for table in TABLES for row in table._default_manager.exclude(boards=0).values())
