import json
from itertools import count

import pytest
from django.utils import timezone

from detection.imaging.layout import Layout
from detection.sides import InspectedSide
from tests.support import boxes
from webapp.analytics.totals import recounting
from webapp.boards.models import Board, Lot, Side
from webapp.boards.results import regrade, store_side
from webapp.boards.terms import terms_in_force
from webapp.grades.models import PriceListVersion, RuleSetVersion, WhatIf
from webapp.grades.presets import default_rule_set
from webapp.registry.versions import active_version


@pytest.fixture
def new_board():
    """Stores a graded board of 3000 × 150 × 25 mm, with these defects on top or on the sides named."""
    numbers = count(1)

    def store(*top, lot="L1", complete=True, sides=None, **fields):
        lot = Lot.objects.get_or_create(name=lot, defaults={"thickness_mm": 25})[0]
        now, version = timezone.now(), active_version()
        fields = {"name": f"B{next(numbers)}", "scanned_at": now, "last_scan_at": now, "status": "done"} | fields
        board = Board.objects.create(lot=lot, model_version=version, **fields)
        for name, rows in (sides or {"top": top}).items():
            side = Side.objects.create(board=board, name=name, state="complete", length_axis="x", last_scan_at=now)
            width_mm = 150 if name in ("top", "bottom") else 25
            layout = Layout(length_mm=3000, width_mm=width_mm, complete=complete, stretches=[])
            store_side(side, InspectedSide(layout, boxes(*rows)), version)
        with recounting(board):
            regrade(board, terms_in_force(board))
            board.save()
        return board

    return store


@pytest.fixture
def knotty(new_board):
    """By EN 1611-1, a dead knot on such a board may be 15, 25, 35 or 65 mm in grades 0 to 3."""
    return lambda size_mm, **fields: new_board(("dead_knot", 1000, 70, size_mm, size_mm, 0), **fields)


class Editor:
    """Opens an editor, and sends it back as the page does."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        self.page = client.get(url)
        self.form = form = self.page.context["form"]
        fields = [*form, *(getattr(form, "shape", None) or ())]
        self.fields = {field.html_name: field.value() for field in fields if field.value() is not None}
        table = form.table()
        rows = [table["grades"], *table["rows"]] if isinstance(table, dict) else [cells for _, cells in table]
        self.table = [[cell.text for cell in cells] for cells in rows]

    def type(self, row_id, column, text):
        self.table[[row.id for row in self.form.rows].index(row_id)][column] = text
        return self

    def send(self, button="save", **fields):
        data = self.fields | fields | {"table_text": json.dumps(self.table), button: ""}
        return self.client.post(self.url, data, follow=True)


@pytest.fixture
def editor(qa):
    return lambda url, client=qa: Editor(client, url)


@pytest.fixture
def preset():
    return default_rule_set()


@pytest.fixture
def tight(editor, preset):
    """The mill's copy, in which grade 2 takes dead knots of 28 mm instead of 35."""
    editor(f"/rules/{preset.pk}/copy/").type("dead_knot", 2, "10% + 13 mm").send(title="Tight")
    return RuleSetVersion.objects.get(name="own/tight")


@pytest.fixture
def prices():
    rows = [{"grade": str(grade), "price": price} for grade, price in enumerate((800, 640, 480, 320, 160))]
    return PriceListVersion.objects.create(name="Spring", version=1, definition={"prices": rows})


@pytest.fixture
def preview(qa, run_tasks):
    def run(**chosen):
        assert qa.post("/what-if/", chosen).status_code == 302
        assert [task.state for task in run_tasks()] == ["done"]
        return WhatIf.objects.latest("pk")

    return run


@pytest.fixture
def applied(qa, run_tasks):
    def run(what_if):
        qa.post(f"/what-if/{what_if.pk}/apply/")
        assert [task.state for task in run_tasks()] == ["done"]
        return WhatIf.objects.get(pk=what_if.pk)

    return run
