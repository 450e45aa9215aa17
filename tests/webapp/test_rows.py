from datetime import UTC, datetime

import pytest
from django.db import IntegrityError, connection, transaction
from django.forms.models import model_to_dict

from tests.support import knotty_board
from webapp import rows
from webapp.boards.models import Board, Line, Scan, Side
from webapp.intake.models import Camera
from workers.inspection import work

AWKWARD = 'O\'Neil "%s" 100% ż; --'


def typed(row):
    return {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}


@pytest.fixture
def board(camera):
    camera.push(knotty_board().jpeg(), board=AWKWARD, lot="L1")
    work()
    return Board.objects.get()


def test_a_selected_row_equals_the_orms_in_every_value_and_type(board):
    assert board.verdict and board.name == AWKWARD
    for model in (Board, Camera, Line, Side, Scan):
        expected = model.objects.get()
        assert [typed(row) for row in rows.select(model, "id = %s", [expected.pk], lock=True)] == [typed(expected)]
    assert rows.select(Board, "name = %s", ["other"]) == []


def test_an_update_stores_just_the_named_fields(board):
    board.problem, board.lot, board.verdict, board.at_best = AWKWARD, None, {"why": [AWKWARD]}, False
    board.scanned_at = datetime(2026, 3, 29, 1, 30, 0, 5, UTC)
    expected = model_to_dict(board)
    board.grade = "not stored"
    rows.update(board, "problem", "lot", "verdict", "at_best", "scanned_at")
    assert model_to_dict(Board.objects.get()) == expected


def test_a_refused_insert_raises_djangos_error_and_the_next_one_works(board):
    scan = Scan(side=board.sides.get(), frame=0, file="scans/a.jpg", sha256="0" * 64, original_name=AWKWARD)
    with pytest.raises(IntegrityError), transaction.atomic():
        rows.insert(scan)
    scan.frame = 1
    rows.insert(scan)
    assert model_to_dict(Scan.objects.get(frame=1)) == model_to_dict(scan)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite keeps its statements by itself")
def test_postgres_keeps_the_plan_of_a_statement(board):
    for _ in range(3):
        rows.select(Line, "id = %s AND 7 = 7", [board.line_id])
    kept = "SELECT generic_plans + custom_plans FROM pg_prepared_statements WHERE statement LIKE %s"
    assert rows.run(kept, ["%7 = 7"]) == [(3,)]
