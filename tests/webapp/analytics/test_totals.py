from datetime import date, timedelta

import pytest
from django.utils import timezone

from tests.site import Site
from tests.webapp.analytics.mill import NORTH, add_shifts, assert_the_totals_match_the_rows, boards_by
from webapp.analytics.totals import catch_up, recount
from webapp.analytics.totals.reading import Scope, total
from webapp.boards.models import Board, Lot


@pytest.mark.parametrize("seed", range(4))
def test_the_totals_equal_a_recount_after_any_mix_of_events(mill, seed):
    add_shifts()
    mill.rng.seed(seed)
    for _ in range(2):
        for _ in range(50):
            mill.do_anything()
        catch_up()
        assert_the_totals_match_the_rows()


def test_so_they_do_with_concurrent_workers_and_after_an_upgrade(tmp_path):
    """In a process and a database of its own, because these transactions must really commit."""
    site = Site(tmp_path)
    site.create(migrated=True)
    try:
        story = site.spawn("shell", "--no-imports", "-c", "from tests.webapp.analytics import crowd; crowd.run()")
        assert story.process.wait() == 0, site.log
    finally:
        site.kill()
        site.drop()


def test_a_lots_boards_move_to_its_new_supplier(mill):
    mill.fill(12)
    Lot.objects.filter(name="S1").update(supplier=NORTH, species="Oak")
    catch_up()
    boards = Board.objects.filter(lot__name="S1", rule_set__isnull=False).count()
    assert boards_by("supplier", "species")[NORTH, "Oak"] == boards > 0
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
    assert len(boards_by("shift_id")) == 3
    assert "Counting past boards again" not in manager.get("/").text
    assert_the_totals_match_the_rows()


def test_days_are_counted_again_when_the_time_zone_changes(mill, settings):
    mill.scan("B1", at=timezone.now().replace(2024, 10, 26, 22, 20))
    mill.inspect()
    assert boards_by("day") == {(date(2024, 10, 27),): 1}
    settings.TIME_ZONE = "UTC"
    catch_up()
    assert boards_by("day") == {(date(2024, 10, 26),): 1}


def test_any_span_of_days_adds_up_from_months_and_days(mill):
    for number in range(30):
        mill.scan_any(f"B{number}", days=120)
    mill.inspect()
    days = [timezone.localdate(at) for at in Board.objects.exclude(rule_set=None).values_list("scanned_at", flat=True)]
    ends = [*(max(days) - timedelta(days=ago) for ago in range(0, 120, 11)), max(days).replace(day=1)]
    for first, last in ((first, last) for first in ends for last in ends if first <= last):
        assert total(Scope(first, last), [])["boards"] == sum(first <= day <= last for day in days)
