from django.utils import timezone
from pytest_django.asserts import assertContains

from tests.webapp.analytics.mill import SOUTH
from webapp.boards import listing
from webapp.boards.filters import STATES, BoardFilter
from webapp.boards.models import Board


def test_the_pages_hold_just_the_matching_boards_newest_first(manager, busy_mill, monkeypatch):
    monkeypatch.setattr(listing, "_PAGE_SIZE", 9)
    reason = Board.objects.filter(counted__reason__gt="").values_list("counted__reason", flat=True)[0]
    for query in (
        {},
        {"supplier": SOUTH, "period": "30"},
        {"lot": "(none)"},
        {"name": "b1"},
        {"defect": "crack"},
        {"defect": "crack", "bin": "a0"},
        {"defect": "dead_knot", "show": "losing"},
        {"reason": reason},
        *({"show": state} for state in STATES),
    ):
        expected, listed = list(BoardFilter(query).qs.order_by("-scanned_at", "-pk")), []
        for number in range(1, len(expected) // 9 + 2):
            context = manager.get("/boards/", query | {"page": number}).context
            listed += context["boards"] if context["page"].number == number else []
        assert listed == expected, query
        assert context["page"].paginator.count == len(expected), query


def test_a_long_list_is_shown_before_it_is_counted_and_every_page_can_be_reached(qa):
    now = timezone.now()
    Board.objects.bulk_create(Board(name=f"B{at}.", scanned_at=now, last_scan_at=now) for at in range(1200))
    assertContains(qa.get("/boards/", {"name": "B"}), "At least 1,000")
    assert qa.get("/boards/", {"name": "B", "count": 1}).text == "1,200"
    assertContains(qa.get("/boards/", {"name": "B", "page": 24}), "B0.")


def test_the_lists_filter_goes_along_to_other_pages(qa, mill):
    mill.scan("B1")
    for path in ("/batches/from-boards/", "/repairs/", "/what-if/"):
        assertContains(qa.get("/boards/", {"supplier": SOUTH, "page": 1}), f'href="{path}?supplier=South"')


def test_the_file_has_a_row_for_each_matching_board(manager, busy_mill):
    lines = manager.get("/boards/", {"supplier": SOUTH, "export": "csv"}).getvalue().splitlines()
    assert len(lines) - 1 == Board.objects.filter(lot__supplier=SOUTH).count() > 0
