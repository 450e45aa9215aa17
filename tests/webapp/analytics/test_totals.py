from collections import Counter
from datetime import date, timedelta

import pytest
from django.db.models import Count, Sum
from django.utils import timezone

from tests.support import knotty_board
from tests.webapp.analytics.mill import NORTH, add_shifts, stored_totals
from webapp.analytics.totals import catch_up, rebuild, recount
from webapp.analytics.totals.reading import Scope, add_up, total
from webapp.boards.models import Board, Defect, Lot
from webapp.intake import uploads


def by(*keys):
    return {key: sums["boards"] for key, sums in add_up(Scope(), keys).items()}


def assert_the_totals_match_the_rows():
    """By plain queries on the boards, and then in every column by a recount."""
    counted = Board.objects.filter(rule_set__isnull=False)
    rows = counted.values_list("scanned_at", "lot__supplier", "grade")
    expected = Counter((timezone.localdate(at), supplier or "", grade) for at, supplier, grade in rows)
    assert by("day", "supplier", "grade") == expected != {}
    assert total(Scope(), ["value_cents"])["value_cents"] == counted.aggregate(all=Sum("value_cents", default=0))["all"]
    found = Defect.objects.values_list("defect_class").order_by()
    for name, defects, boards in found.annotate(Count("pk"), Count("side__board", distinct=True)):
        assert total(Scope(defect=name), ["defects"]) == {"defects": defects, "boards": boards}
    kept = stored_totals()
    rebuild()
    assert kept == stored_totals()


@pytest.mark.parametrize("seed", range(4))
def test_the_totals_equal_a_recount_after_any_mix_of_events(mill, drop, confirm, seed):
    add_shifts()
    mill.rng.seed(seed)
    for round in range(2):
        confirm(upload := drop({"a.jpg": knotty_board().jpeg()}), lot=f"U{round}")
        for _ in range(50):
            mill.do_anything()
        uploads.delete(upload.pk)
        catch_up()
        assert_the_totals_match_the_rows()


def test_a_lots_boards_move_to_its_new_supplier(mill):
    mill.fill(12)
    Lot.objects.filter(name="S1").update(supplier=NORTH, species="Oak")
    catch_up()
    boards = Board.objects.filter(lot__name="S1", rule_set__isnull=False).count()
    assert by("supplier", "species")[NORTH, "Oak"] == boards > 0
    assert_the_totals_match_the_rows()


def test_a_long_recount_is_one_task_and_the_pages_say_so(manager, mill, run_tasks, monkeypatch):
    mill.fill(12)
    monkeypatch.setattr(recount, "AT_ONCE", 5)
    add_shifts()
    catch_up()
    catch_up()
    assert "Counting past boards again" in manager.get("/").text
    assert manager.get("/boards/").context["page"].paginator.count == 12
    mill.fill(3)

    assert [task.state for task in run_tasks()] == ["done"]
    assert len(by("shift_id")) == 3
    assert "Counting past boards again" not in manager.get("/").text
    assert_the_totals_match_the_rows()


def test_days_are_counted_again_when_the_time_zone_changes(mill, settings):
    mill.scan("B1", at=timezone.now().replace(2024, 10, 26, 22, 20))
    mill.inspect()
    assert by("day") == {(date(2024, 10, 27),): 1}
    settings.TIME_ZONE = "UTC"
    catch_up()
    assert by("day") == {(date(2024, 10, 26),): 1}


def test_any_span_of_days_adds_up_from_months_and_days(mill):
    for number in range(30):
        mill.scan_any(f"B{number}", days=120)
    mill.inspect()
    days = [timezone.localdate(at) for at in Board.objects.exclude(rule_set=None).values_list("scanned_at", flat=True)]
    ends = [*(max(days) - timedelta(days=ago) for ago in range(0, 120, 11)), max(days).replace(day=1)]
    for first, last in ((first, last) for first in ends for last in ends if first <= last):
        assert total(Scope(first, last), [])["boards"] == sum(first <= day <= last for day in days)
