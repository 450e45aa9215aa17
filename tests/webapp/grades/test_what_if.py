import numpy as np
import pytest
from django.utils.html import strip_tags

from tests.webapp.analytics.mill import stored_totals
from webapp.analytics import totals
from webapp.audit.models import Entry
from webapp.boards.measured import measured, measured_together
from webapp.boards.models import Board, Defect, Side
from webapp.grades import scope
from webapp.grades.models import Outcome, RuleSetVersion, WhatIf
from webapp.grades.what_if import preview as previews
from webapp.grades.what_if.apply import apply
from webapp.mill.models import Mill


def grades():
    return list(Board.objects.order_by("pk").values_list("grade", flat=True))


def test_a_preview_shows_moves_money_and_reasons_and_changes_nothing(qa, knotty, prices, tight, preview):
    Mill.objects.update(price_list=prices, currency="EUR")
    boards = [knotty(10), knotty(27), knotty(30), knotty(34), knotty(30, override_grade="1")]
    what_if = preview(rule_set=tight.pk)
    page = qa.get(what_if.get_absolute_url())
    tally = page.context["tally"]
    assert (tally.boards, tally.commonest_moves()) == (5, [("2", "3", 2, "down")])
    assert "−3.60 EUR" in page.text  # two boards of 0.01125 m³ lose 160 a m³
    assert [example.board for example in page.context["examples"]] == [boards[3], boards[2]]
    assert "Dead knot, 30 mm, limit 28 mm for grade 2" in page.text
    assert qa.get(f"/what-if/{what_if.pk}/boards/?old=2&new=3").context["page"].paginator.count == 2
    assert grades() == ["0", "2", "2", "2", "1"]


def test_without_a_price_list_there_is_no_money(qa, knotty, tight, preview):
    knotty(30)
    text = strip_tags(qa.get(preview(rule_set=tight.pk).get_absolute_url()).text).lower()
    assert "grade 3" in text
    assert "value" not in text


def test_a_draft_is_previewed_then_saved_then_applied(qa, editor, knotty, preset, preview, applied):
    board, same = knotty(30), knotty(10)
    asked = editor(f"/rules/{preset.pk}/copy/").type("dead_knot", 2, "10% + 13 mm").send("preview", title="Tight")
    what_if = preview(draft=asked.context["draft"].pk)
    assert "Save the changes before" in qa.post(f"/what-if/{what_if.pk}/apply/", follow=True).text
    assert not RuleSetVersion.objects.filter(name="own/tight").exists()

    qa.post(f"/what-if/{what_if.pk}/save/")
    assert grades() == ["2", "0"]
    applied(what_if)
    assert grades() == ["3", "0"]
    assert set(Board.objects.values_list("rule_set__name", flat=True)) == {"own/tight"}
    assert Entry.objects.first().text == "Applied Tight, version 1 to 2 past boards (All boards): 1 changed grade."
    shown = qa.get(board.get_absolute_url()).text
    assert "Grade 2 → 3.</b> Dead knot, 30 mm, limit 28 mm" in shown
    assert "Changed by new rules" not in qa.get(same.get_absolute_url()).text


def test_only_the_boards_that_were_previewed_change(knotty, tight, preview, applied):
    knotty(30), knotty(30, lot="L2"), knotty(30).delete()
    gone = knotty(30)
    what_if = preview(rule_set=tight.pk, lot="l1", grade="2", rules=gone.rule_set_id)
    gone.delete()
    knotty(30)
    assert applied(what_if).scope == f"Lot l1, Grade 2, Rule set {gone.rule_set}"
    assert grades() == ["3", "2", "2"]


def random_sides(random):
    def defect():
        name = random.choice(["live_knot", "dead_knot", "crack", "resin", "marrow"])
        size = random.uniform(5, 45) * (1 if "knot" in name else 6), random.uniform(2, 30 if "knot" in name else 4)
        return (name, random.uniform(0, 3000), random.uniform(0, 150), *size, random.uniform(-8, 8))

    names = [["top"], ["top", "bottom"], ["left"], ["bottom", "right"]][random.integers(4)]
    return {name: [defect() for _ in range(random.integers(7))] for name in names}


@pytest.mark.parametrize("name", ["en-1611-1", "en-1611-1-g4", "gost-8486", "nhla"])
def test_applying_gives_exactly_what_the_preview_showed(monkeypatch, new_board, prices, preview, applied, name):
    monkeypatch.setattr(scope, "CHUNK", 7)
    random, tried = np.random.default_rng(1), RuleSetVersion.objects.get(name=name)
    rows = [{"grade": grade, "price": 901.37 - 111 * at} for at, grade in enumerate(tried.grades[:-1])]
    prices.definition = {"prices": rows, "lengths_mm": [2400, 3000]}
    prices.save()
    for number in range(20):
        new_board(sides=random_sides(random), complete=number % 7 > 0, override_grade="2" * (number % 6 == 1))
    what_if = preview(rule_set=tried.pk, price_list=prices.pk)
    previewed = set(what_if.outcomes.values_list("board", "new_grade", "new_cents"))
    assert len({outcome[1:] for outcome in previewed}) > 3

    assert applied(what_if).tally == what_if.tally
    assert set(Board.objects.values_list("pk", "grade", "value_cents")) == previewed
    kept = stored_totals()
    totals.rebuild()
    assert stored_totals() == kept


def test_applying_goes_on_where_it_was_cut_off(qa, knotty, tight, preview, run_tasks):
    knotty(30), knotty(10), knotty(31)
    what_if = preview(rule_set=tight.pk)
    qa.post(f"/what-if/{what_if.pk}/apply/")
    qa.post(f"/what-if/{what_if.pk}/apply/")

    def cut_off(share_done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        apply(WhatIf.objects.get(pk=what_if.pk), cut_off)
    assert grades() == ["3", "0", "2"]
    assert len(run_tasks()) == 1
    assert list(Outcome.objects.values_list("old_grade", "new_grade")) == [("2", "3")] * 2
    assert set(Board.objects.values_list("result_version", flat=True)) == {2}


def test_new_prices_leave_each_board_its_own_rules(qa, knotty, prices, tight, preview, applied):
    knotty(30)
    Mill.objects.update(rule_set=tight)
    knotty(30), knotty(30, complete=False)
    what_if = applied(preview(price_list=prices.pk))
    assert list(Board.objects.order_by("pk").values_list("grade", "value_cents")) == [
        ("2", 540),
        ("3", 360),
        ("3", None),
    ]
    assert "2 had no value before" in qa.get(what_if.get_absolute_url()).text


def test_an_old_preview_gives_up_its_rows_and_cannot_be_applied(monkeypatch, qa, knotty, tight, preview):
    monkeypatch.setattr(previews, "PREVIEWS_KEPT", 1)
    knotty(30)
    old, new = preview(rule_set=tight.pk), preview(rule_set=tight.pk)
    assert list(Outcome.objects.values_list("what_if", flat=True)) == [new.pk]
    assert "Run the preview again" in qa.post(f"/what-if/{old.pk}/apply/", follow=True).text


@pytest.mark.parametrize("chosen", [{"period": "never"}, {"draft": 999}, {"rule_set": ""}])
def test_a_bad_choice_starts_nothing(qa, preset, chosen):
    assert qa.post("/what-if/", {"rule_set": preset.pk} | chosen).status_code == 200
    assert not WhatIf.objects.exists()


def test_boards_read_together_are_as_they_were_stored(new_board):
    random = np.random.default_rng(2)
    boards = [new_board(sides=random_sides(random)) for _ in range(8)]
    Defect.objects.filter(number=1).update(corners_mm=[[1e-07, -2], [30, 0.1 + 0.2], [30, 9], [0, 9]])
    Defect.objects.filter(number=0).update(number=99, defect_class="[knot, 'odd']")
    Side.objects.filter(board=boards[0]).update(layout=None)
    assert measured(boards[0]) is None
    for board, seen in zip(boards[1:], measured_together(boards)[1:], strict=True):
        stored = {side.name: list(side.defects.values_list("defect_class", "corners_mm")) for side in board.sides.all()}
        read = {name: list(zip(of.classes, of.corners_mm.tolist(), strict=True)) for name, of in seen.sides.items()}
        assert read == stored
