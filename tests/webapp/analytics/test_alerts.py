from datetime import timedelta

import numpy as np
from django.utils import timezone

from benchmarks.alerts import simulate
from webapp.analytics import totals
from webapp.analytics.alerts import check_lines
from webapp.analytics.stats.control import CHART_SIGMAS, Usual
from webapp.boards.models import Board, Defect, Line, Lot, Side
from webapp.grades.presets import default_rule_set
from webapp.notices.models import Alert, Delivery, Recipient, Webhook
from webapp.registry.versions import active_version


def test_a_simulated_line_rarely_cries_wolf_and_soon_sees_tripled_cracks():
    result = simulate(weeks=20, seed=0)
    assert result["false_alerts_a_week"] < 1
    assert result["flagged_within_500"] >= 0.9


def test_the_limits_allow_for_lots_that_differ_and_are_not_widened_by_a_few_bad_ones():
    rng, boards = np.random.default_rng(0), np.full(700, 20_000)
    hits = rng.binomial(boards, 0.05 * rng.normal(1, 0.15, 700))
    assert np.mean(np.abs(hits / boards - 0.05) > 3 * np.sqrt(0.05 * 0.95 / 20_000)) > 0.4  # a plain p-chart
    hits[:20] *= 4
    outside = np.abs(Usual.of(hits, boards).sigmas(hits, boards)) > CHART_SIGMAS
    assert outside[:20].all()
    assert outside[20:].mean() < 0.02


def run_lot(line, count, cracked_every, hours_ago):
    """Its cracked boards are of grade 4."""
    at, lot = timezone.now() - timedelta(hours=hours_ago), Lot.objects.create(name=f"L{Lot.objects.count()}")
    alike = {"line": line, "lot": lot, "model_version": active_version(), "rule_set": default_rule_set()}
    boards = Board.objects.bulk_create(
        Board(grade="1" if number % cracked_every else "4", scanned_at=at, last_scan_at=at, status="done", **alike)
        for number in range(count)
    )
    layout = {"length_mm": 2400, "width_mm": 150}
    sides = Side.objects.bulk_create(
        Side(board=board, name="top", layout=layout, last_scan_at=at) for board in boards[::cracked_every]
    )
    shape = {"corners_mm": [[0, 0], [300, 0], [300, 2], [0, 2]], "length_mm": 300, "width_mm": 2, "angle_deg": 0}
    Defect.objects.bulk_create(
        Defect(side=side, number=0, defect_class="crack", confidence=1, **shape) for side in sides
    )
    totals.count(boards, +1)


def test_a_rise_in_cracks_is_told_once_by_each_way_and_ends_when_it_does(manager):
    line, told = Line.objects.create(name="Line 1"), Delivery.objects.all()
    Recipient.objects.create(email="manager@example.com")
    Webhook.objects.create(name="Pager", url="http://127.0.0.1/", boards=False, alerts=True)
    for hours_ago in (*range(30, 10, -2), 0.9):
        run_lot(line, 100 if hours_ago > 1 else 460, 20, hours_ago)
    check_lines()
    assert not Alert.objects.exists()

    for hours_ago in (0.3, 0.2):
        run_lot(line, 300, 5, hours_ago)
        check_lines()
    alerts = {alert.kind: alert for alert in Alert.objects.filter(closed_at=None)}
    assert sorted(alerts) == ["defect_rate", "grade_mix"]
    assert "20% of the last 450 boards on Line 1 have the defect “crack”. Usually 5.0% do" in alerts["defect_rate"].text
    assert (told.filter(webhook=None).count(), told.exclude(webhook=None).count()) == (2, 2)
    page = manager.get(alerts["defect_rate"].url)
    assert page.context["charts"][0].table.title == "Crack, each lot"
    assert "Crack" in [row["what"] for row in page.context["strays"]]

    run_lot(line, 450, 20, 0.1)
    check_lines()
    assert (Alert.objects.filter(closed_at=None).count(), told.count()) == (0, 4)
