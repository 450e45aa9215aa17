"""A mill at work. Boards take the real way through the site, but their defects are drawn by lot instead of detected."""

import random
from collections import Counter
from contextlib import suppress
from datetime import time, timedelta

import numpy as np
from django.apps import apps
from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone

from detection.errors import InputError
from detection.imaging.layout import Layout
from detection.sides import InspectedSide
from detection.synthetic import SCALE
from tests.support import boxes, encoded
from webapp.accounts.models import User
from webapp.analytics.models import Shift
from webapp.analytics.totals import rebuild, recounting
from webapp.analytics.totals.ledger import key_names
from webapp.analytics.totals.reading import Scope, add_up, total
from webapp.boards.models import Board, Defect, Lot
from webapp.boards.results import regrade
from webapp.boards.terms import own_terms
from webapp.grades.models import PriceListVersion, RuleSetVersion
from webapp.intake import jobs, uploads
from webapp.intake.cameras import add_camera
from webapp.intake.models import Upload
from webapp.intake.receive import Address, receive_scan
from webapp.mill.models import Mill
from webapp.registry.versions import active_version
from webapp.review import corrections

NORTH, SOUTH = "=North & <b>Co", "South"
PRICES = [{"grade": str(grade), "price": 500 - 90 * grade} for grade in range(5)]


def add_shifts():
    Shift.objects.create(name="Early", starts=time(6, 30), ends=time(14, 30))
    Shift.objects.create(name="Night", starts=time(22), ends=time(6, 30))


def stored_totals():
    tables = [model for model in apps.get_app_config("analytics").get_models() if hasattr(model, "boards")]
    rows = ((table, row) for table in tables for row in table.objects.values())
    return {repr((table, row)) for table, row in rows if any(row[name] for name in row.keys() - key_names(table))}


class Sawmill:
    def __init__(self, seed=0):
        self.rng = random.Random(seed)
        self.user = User.objects.create(username="reviewer", role="qa")
        self.cameras = [add_camera(name, SCALE, name)[0] for name in ("Line 1", "Line 2")]
        definition = {"prices": PRICES, "lengths_mm": [1200, 1800, 2400]}
        prices = PriceListVersion.objects.create(name="Prices", version=1, definition=definition)
        Mill(pk=1, currency="EUR", price_list=prices).save()
        Lot.objects.create(name="N<b>1", supplier=NORTH, species="Spruce", thickness_mm=25)
        Lot.objects.create(name="S1", supplier=SOUTH, species="Pine", thickness_mm=25)
        Lot.objects.create(name="S2", supplier=SOUTH)

    def image(self):
        return encoded(np.frombuffer(self.rng.randbytes(16 * 16 * 3), np.uint8).reshape(16, 16, 3))

    def scan(self, name, side="top", lot="S1", at=None, line=0, image=None):
        receive_scan(self.cameras[line], image or self.image(), Address(name, side, lot=lot, scanned_at=at))

    def scan_any(self, name, days=45):
        rng = self.rng
        at = timezone.now() - timedelta(days=rng.choice([0.3, 3, days]) * rng.random())
        self.scan(name, rng.choice(["top", "bottom"]), rng.choice(["N<b>1", "S1", "S2", ""]), at, rng.randrange(2))

    def defects(self):
        rng, rows = self.rng, []
        for _ in range(rng.randrange(5)):
            name, size_mm = rng.choice(["live_knot", "dead_knot", "crack", "resin"]), rng.uniform(8, 45)
            shape = (
                (8 * size_mm, 2, 3)
                if name == "crack"
                else (size_mm, size_mm * rng.uniform(0.5, 1), rng.uniform(0, 180))
            )
            rows.append((name, rng.uniform(200, 2200), rng.uniform(10, 140), *shape))
        return boxes(*rows)

    def outcome(self):
        if self.rng.random() < 0.08:
            return "No board found."
        return found(self.defects(), complete=self.rng.random() > 0.1)

    def inspect(self, outcome=None, version=None):
        """Every board that waits."""
        while job := jobs.claim():
            by = version or job.model_version or active_version()
            sides = [side for board in Board.objects.filter(pk=job.pk) for side in jobs.stale_sides(board, by)]
            jobs.finish(job, by, [(side, outcome or self.outcome()) for side in sides])

    def fill(self, boards):
        for number in range(boards):
            self.scan_any(f"B{number}.")
        self.inspect()

    def do_anything(self):
        """One of the things that change what is counted."""
        rng, ids = self.rng, list(Board.objects.order_by("pk").values_list("pk", flat=True))
        event = rng.choice(
            ["arrive", "inspect"] * 3 + ["repeat", "again", "correct", "override", "regrade", "lot", "delete"]
        )
        if event == "arrive" or not ids:
            self.scan_any(rng.choice("ABCDEFGH"))
        elif event == "inspect":
            self.inspect()
        elif event == "repeat":
            name, image = rng.choice("ABCDEFGH"), self.image()
            self.scan(name, image=image)
            self.inspect()
            self.scan(name, image=image)
        elif event == "again":
            jobs.retry(rng.choice(ids))
        elif event == "delete":
            self.scan_any(name := f"Uploaded {rng.random()}")
            Board.objects.filter(name=name).update(upload=(upload := Upload.objects.create()))
            self.inspect()
            uploads.delete(upload.pk)
        elif event == "lot":
            Lot.objects.filter(name=rng.choice(["S1", "S2"])).update(supplier=rng.choice([NORTH, SOUTH, ""]))
        elif board := Board.objects.filter(pk=rng.choice(ids), rule_set__isnull=False).first():
            with suppress(InputError):  # it has changed meanwhile, or more of it is arriving
                self._edit(board, event)

    def _edit(self, board, how):
        if how == "correct":
            sides = {side.name: self.defects() for side in board.sides.all() if side.layout}
            corrections.correct(board.pk, board.result_version, sides, self.user)
        elif how == "override":
            corrections.override(
                board.pk, board.result_version, self.rng.choice(board.rule_set.grades), "Wane", self.user
            )
        else:
            rules = self.rng.choice(RuleSetVersion.objects.filter(name__in=["en-1611-1", "gost-8486"]))
            with transaction.atomic():
                if board := jobs.locked_board(board.pk):
                    with recounting(board):
                        regrade(board, own_terms(board)._replace(rule_set=rules))
                        board.save()


def found(defects, complete=True):
    return InspectedSide(Layout(length_mm=2400, width_mm=150, complete=complete, stretches=[]), defects)


def boards_by(*keys):
    return {key: sums["boards"] for key, sums in add_up(Scope(), keys).items()}


def assert_the_totals_match_the_rows():
    """By plain queries on the boards, and then in every column by a recount."""
    counted = Board.objects.filter(rule_set__isnull=False)
    rows = counted.values_list("scanned_at", "lot__supplier", "grade")
    expected = Counter((timezone.localdate(at), supplier or "", grade) for at, supplier, grade in rows)
    assert boards_by("day", "supplier", "grade") == expected != {}
    assert total(Scope(), ["value_cents"])["value_cents"] == counted.aggregate(all=Sum("value_cents", default=0))["all"]
    found = Defect.objects.values_list("defect_class").order_by()
    for name, defects, boards in found.annotate(Count("pk"), Count("side__board", distinct=True)):
        assert total(Scope(defect=name), ["defects"]) == {"defects": defects, "boards": boards}
    kept = stored_totals()
    rebuild()
    assert kept == stored_totals()
