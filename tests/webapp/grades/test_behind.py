import re
from html import unescape

import pytest
from django.http import QueryDict

from webapp.boards.models import Board, Line, Lot
from webapp.grades.models import RuleSetVersion
from webapp.mill.models import Mill


def offered(page):
    """The choices behind the page's link to a preview, if it has one."""
    link = re.search(r'href="/what-if/\?([^"]+)">Preview bringing', page.text)
    return link and QueryDict(unescape(link[1])).dict()


@pytest.fixture
def line():
    return Line.objects.create(name="Saw")


def test_new_rules_for_a_line_reach_its_past_boards_but_not_a_lot_with_its_own(
    qa, knotty, line, tight, preview, applied
):
    gost = RuleSetVersion.objects.get(name="gost-8486")
    Lot.objects.create(name="Export", rule_set=gost)
    board, exported, elsewhere = knotty(30, line=line), knotty(30, line=line, lot="Export"), knotty(30)
    chosen = offered(qa.post(f"/rules/{tight.pk}/use/", {"place": f"line-{line.pk}"}, follow=True))
    assert "New boards like this one get Tight, version 1" in qa.get(board.get_absolute_url()).text
    assert not offered(qa.get(exported.get_absolute_url()))

    applied(preview(**chosen))
    after = [(each.rule_set, each.grade) for each in Board.objects.order_by("pk")]
    assert after == [(tight, "3"), (gost, exported.grade), (elsewhere.rule_set, "2")]
    assert not offered(qa.get(board.get_absolute_url()))


def test_a_preview_of_the_rules_in_use_may_change_the_scale_of_grades(qa, knotty, preview):
    knotty(30), knotty(30, lot="L2")
    Lot.objects.filter(name="L2").update(rule_set=RuleSetVersion.objects.get(name="nhla"))
    page = qa.get(preview(in_force="on").get_absolute_url())
    assert page.context["tally"].commonest_moves() == [("2", "F1F", 1, "across")]
    assert qa.get(page.context["again"]).context["terms"]["in_force"].value()


def test_a_lot_that_gains_a_thickness_offers_to_price_its_boards(qa, knotty, line, prices, preview, applied):
    Mill.objects.update_or_create(pk=1, defaults={"price_list": prices})
    Lot.objects.create(name="A&B <1>")
    board, url = knotty(30, lot="A&B <1>"), f"/lines/{line.pk}/next-lot/"
    assert not offered(qa.post(url, {"lot": "A&B <1>", "species": "Pine"}, follow=True))
    page = qa.post(url, {"lot": "A&B <1>", "thickness_mm": "25"}, follow=True)
    assert "Past boards of lot A&amp;B &lt;1&gt; keep" in page.text
    assert "thickness has changed" in qa.get(board.get_absolute_url()).text

    applied(preview(**offered(page)))
    assert (board.value_cents, Board.objects.get().value_cents) == (None, 540)
    assert not offered(qa.get(board.get_absolute_url()))


def test_an_edge_scan_outranks_the_lots_thickness(qa, new_board):
    board = new_board(sides={"top": [], "left": []})
    Lot.objects.update(thickness_mm=26)
    assert not offered(qa.get(board.get_absolute_url()))


@pytest.mark.parametrize("noun", ["lot", "line"])
def test_the_admin_pages_offer_the_preview_too(admin_client, knotty, line, tight, noun):
    owner = getattr(knotty(30, line=line), noun)
    fields = {"name": owner.name, "rule_set": tight.pk, "thickness_mm": 25, "quiet_seconds": 30, "reuse_minutes": 60}
    page = admin_client.post(f"/admin/boards/{noun}/{owner.pk}/change/", fields, follow=True)
    assert offered(page) == {"in_force": "on", noun: owner.name if noun == "lot" else str(owner.pk)}
