"""The boards that are copied: 4.8 m long, two faces, at least ten defects, from nearly clear to very knotty."""

import random

import numpy as np
from django.utils import timezone

from detection.board import FACES
from detection.geometry import Defects, box_corners
from detection.imaging.layout import Layout
from webapp.analytics.models import CountedBoard
from webapp.analytics.totals.rows import counted_rows
from webapp.boards.models import Board, Lot, Side
from webapp.boards.results import regrade, store_defects
from webapp.boards.terms import terms_in_force
from webapp.registry.versions import active_version

LENGTH_MM, WIDTH_MM, THICKNESS_MM = 4800, 150, 25
MOST_DEFECTS = 20  # on a side
# For each class: how common it is on clear and on knotty wood, its usual length, and its width as a share of that.
_CLASSES = {
    "live_knot": (60, 40, 20, 0.8),
    "dead_knot": (15, 35, 16, 0.8),
    "knot_with_crack": (1, 5, 24, 0.8),
    "missing_knot": (0.2, 1, 14, 0.9),
    "resin": (6, 6, 35, 0.15),
    "crack": (0.3, 2, 250, 0.01),
    "marrow": (0.3, 1.5, 500, 0.015),
    "quartzity": (0.3, 1, 300, 0.05),
}


def store_designs(count: int, rng: random.Random) -> list[CountedBoard]:
    """The clearest first. They are stored, but are not in the totals."""
    lot = Lot.objects.create(name="Designs", width_mm=WIDTH_MM, thickness_mm=THICKNESS_MM)
    boards = [_store(lot, number / count, rng) for number in range(count)]
    return CountedBoard.objects.bulk_create(counted_rows(boards))


def _store(lot: Lot, knottiness: float, rng: random.Random) -> Board:
    now, version = timezone.now(), active_version()
    board = Board(lot=lot, scanned_at=now, last_scan_at=now, status=Board.Status.DONE, model_version=version)
    board.reviewed_at = now if rng.random() < 0.02 else None
    board.save()
    for name in FACES:
        layout = Layout(length_mm=LENGTH_MM, width_mm=WIDTH_MM, complete=rng.random() > 0.01, stretches=[])
        state = {"state": Side.State.COMPLETE, "inspected_revision": 1, "expired": True, "length_axis": "y"}
        side = Side.objects.create(board=board, name=name, last_scan_at=now, layout=layout.model_dump(), **state)
        store_defects(side, _defects(knottiness, rng), version.card["classes"])
    regrade(board, terms_in_force(board))
    board.save()
    return board


def _defects(knottiness: float, rng: random.Random) -> Defects:
    weights = [clear + knottiness * (knotty - clear) for clear, knotty, _, _ in _CLASSES.values()]
    names = rng.choices(list(_CLASSES), weights, k=min(MOST_DEFECTS, 5 + int(rng.expovariate(1) * 2 * knottiness)))
    shapes = []
    for name in names:
        *_, usual_mm, shape = _CLASSES[name]
        length_mm = usual_mm * (0.4 + knottiness) * rng.lognormvariate(0, 0.4)
        angle_deg = rng.uniform(0, 180) if shape > 0.5 else rng.gauss(0, 2)
        centre = rng.uniform(50, LENGTH_MM - 50), rng.uniform(5, WIDTH_MM - 5)
        shapes.append((*centre, length_mm, length_mm * shape * rng.uniform(0.6, 1.1), np.radians(angle_deg)))
    return Defects.of(names, box_corners(shapes), 0.9)
