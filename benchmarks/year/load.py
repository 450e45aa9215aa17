"""Copies the designs into every run, and adds up what they count for."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone
from tqdm import tqdm

from benchmarks.year import plan
from benchmarks.year.designs import MOST_DEFECTS, store_designs
from benchmarks.year.sql import execute, indexing_afterwards, insert, seconds_after, temporary
from webapp.analytics.models import BIN_TABLES, REASON_TABLES, SUM_TABLES, CountedBoard, CountedLot
from webapp.analytics.totals import ledger
from webapp.boards.models import Board, Defect, Lot, Side

_ROWS: tuple[ledger.Table, ...] = (Board, Side, Defect, CountedBoard)
_KINDS: dict[str, Sequence[ledger.Table]] = {
    "sums": SUM_TABLES,
    "bins": BIN_TABLES,
    "reasons": REASON_TABLES,
    "lots": (CountedLot,),
}
WAITING, FAILED = 30, 10


def load(boards: int, totals_only: bool = False, design_count: int = 400) -> None:
    """With `totals_only`, only the last hour's boards get rows of their own."""
    rng = random.Random(0)
    with transaction.atomic():
        plan.set_up_mill()
        designs = store_designs(design_count, rng)
        for table in _ROWS:
            execute(f"CREATE TEMPORARY TABLE design_{table.__name__} AS SELECT * FROM {table._meta.db_table}")
        Board.objects.all().delete()
        runs = list(plan.runs(boards, rng))
        Lot.objects.filter(name="Designs").delete()
    ids = {pattern: at for at, pattern in enumerate(dict.fromkeys(pattern for pattern, _ in runs))}
    members = [[designs[at] for at in plan.members(pattern, design_count, rng)] for pattern in ids]
    with transaction.atomic(), indexing_afterwards([*_ROWS, *ledger.TABLES]):
        if connection.vendor == "postgresql":
            execute("SET LOCAL work_mem = '256MB'; SET LOCAL maintenance_work_mem = '512MB'; SET LOCAL jit = off")
        temporary("run", [run | {"pattern": ids[pattern]} for pattern, run in runs], "month")
        _store_members(members)
        for kind, tables in _KINDS.items():
            temporary(f"pattern_{kind}", _pattern_totals(designs, members, tables), "pattern")
        first_row = runs[-4][1]["first_board"] if totals_only else 0
        for month in tqdm(sorted({run["month"] for _, run in runs}), "Loading", unit="month", disable=None):
            _copy_rows(f"run.month = '{month}' AND run.first_board >= {first_row}")
            for kind in ("sums", "bins", "reasons"):
                _add_totals(kind, f"run.month = '{month}'")
        _add_totals("lots", "TRUE")
    for statement in connection.ops.sequence_reset_sql(no_style(), [*_ROWS, Lot]):
        execute(statement)
    now, statuses = timezone.now(), [Board.Status.QUEUED] * WAITING + [Board.Status.FAILED] * FAILED
    Board.objects.bulk_create(Board(name="New", status=status, scanned_at=now, last_scan_at=now) for status in statuses)


def _store_members(members: list[list[CountedBoard]]) -> None:
    rows = [
        {"pattern": pattern, "place": at, "seconds": plan.RUN.seconds * at // len(boards), "design": board.pk}
        for pattern, boards in enumerate(members)
        for at, board in enumerate(boards)
    ]
    temporary("member", rows, "pattern")
    for table, column in (("Board", "id"), ("CountedBoard", "board_id"), ("Side", "board_id"), ("Defect", "side_id")):
        execute(f"CREATE INDEX design_{table}_index ON design_{table} ({column})")
        execute(f"ANALYZE design_{table}")


def _measures(table: ledger.Table) -> list[str]:
    return [field.attname for field in table._meta.concrete_fields if field.attname not in ledger.key_names(table)]


def _own_keys(table: ledger.Table) -> list[str]:
    """Those that come from the design, and not from its run."""
    return [
        key for key in ledger.key_names(table) if key in ("defect_class", "grade", "incomplete", "reason", "calendar")
    ]


def _pattern_totals(
    designs: list[CountedBoard], members: list[list[CountedBoard]], tables: Sequence[ledger.Table]
) -> list[dict[str, Any]]:
    keys, measures, parts = _own_keys(tables[0]), _measures(tables[0]), defaultdict(list)
    for design in designs:
        for into, name, amounts in ledger.entries(design):
            if into == tables:
                key = tuple((vars(design) | {"defect_class": name})[key] for key in keys)
                parts[design.pk].append((key, np.array([amounts.get(measure, 0) for measure in measures])))
    rows = []
    for pattern, boards in enumerate(members):
        sums: defaultdict[tuple[Any, ...], Any] = defaultdict(int)
        for pk, copies in Counter(board.pk for board in boards).items():
            for key, vector in parts[pk]:
                sums[key] += copies * vector
        for key, vector in sums.items():
            rows.append(dict(zip(["pattern", *keys, *measures], [pattern, *key, *vector.tolist()], strict=True)))
    return rows


def _copy_rows(runs: str) -> None:
    board, at = "(run.first_board + member.place)", seconds_after("run.start", "member.seconds")
    side = f"(2 * {board} + CASE side.name WHEN 'top' THEN 0 ELSE 1 END)"
    keys = {name: f"run.{name}" for name in ("line_id", "lot_id", "model_version_id", "rule_set_id")}
    more_keys = {name: f"run.{name}" for name in ("day", "hour", "shift_id", "supplier", "species")}

    def copy(table: ledger.Table, alias: str, joins: str, changed: dict[str, str]) -> None:
        values = {field.attname: f"{alias}.{field.attname}" for field in table._meta.concrete_fields} | changed
        order = f"ORDER BY {board}" if table in (Board, CountedBoard) else ""
        insert(table, values, f"FROM run JOIN member ON member.pattern = run.pattern {joins} WHERE {runs} {order}")

    own = {"id": board, "name": f"'B' || {board}", "scanned_at": at, "last_scan_at": at}
    sides = "JOIN design_Side side ON side.board_id = member.design"
    copy(Side, "side", sides, {"id": side, "board_id": board, "last_scan_at": at})
    defect = {"id": f"{MOST_DEFECTS} * {side} + defect.number", "side_id": side}
    copy(Defect, "defect", f"{sides} JOIN design_Defect defect ON defect.side_id = side.id", defect)
    copy(Board, "board", "JOIN design_Board board ON board.id = member.design", own | keys)
    counted = {"board_id": board, "scanned_at": at} | keys | more_keys
    copy(CountedBoard, "counted", "JOIN design_CountedBoard counted ON counted.board_id = member.design", counted)


def _add_totals(kind: str, runs: str) -> None:
    for table in _KINDS[kind]:
        keys = {key: f"{'part' if key in _own_keys(table) else 'run'}.{key}" for key in ledger.key_names(table)}
        if getattr(table, "span", "") == "month":
            keys["day"] = "run.month"
        # A site writes its rows as time passes, so one class's rows lie scattered among the others'.
        order = ", ".join(sorted(keys.values(), key=lambda key: (key not in ("run.day", "run.hour"), "part" in key)))
        source = f"FROM run JOIN pattern_{kind} part ON part.pattern = run.pattern WHERE {runs}"
        sums = {name: f"SUM(part.{name})" for name in _measures(table)}
        insert(table, keys | sums, f"{source} GROUP BY {order} ORDER BY {order}")
