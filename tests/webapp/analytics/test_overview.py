import random
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from tests.support import board_with, empty_belt, encoded, knotty_board
from webapp.analytics.models import KEY, SUMS, Total
from webapp.analytics.totals import follow_time_zone, rebuild
from webapp.boards.models import Board, Lot
from webapp.intake import jobs, uploads
from workers.inspection import work


@pytest.fixture
def boards(camera):
    Lot.objects.create(name="N<b>1", supplier="North & Co")
    for days_ago, board, lot in [
        (0, knotty_board(1), "N<b>1"),
        (0, board_with(), "S1"),
        (3, knotty_board(2), "S1"),
        (20, knotty_board(3), "S1"),
    ]:
        camera.push(board.jpeg(), lot=lot, scanned_at=(timezone.now() - timedelta(days=days_ago)).isoformat())
    frames = knotty_board().frames()
    camera.push_frames([frames[0], encoded(empty_belt() * 0), frames[2]])
    work(60)


def test_a_new_site_says_what_to_do_next(qa):
    assertContains(qa.get("/"), "Upload scans")


@pytest.mark.parametrize(
    ("query", "count"),
    [({}, 4), ({"period": ""}, 5), ({"period": "1"}, 3), ({"supplier": "North & Co"}, 1), ({"lot": "s1"}, 2)],
)
def test_every_figure_links_to_exactly_the_boards_it_counts(qa, boards, query, count):
    page = qa.get("/", query).context
    figures = [(page["links"]["inspected"], count), *((part.link, part.boards) for part in page["mix"])]
    figures += [(rate.link, rate.boards_affected) for rate in page["rates"]]
    figures += [
        point for trace in page["grades_chart"]["data"] for point in zip(trace["customdata"], trace["y"], strict=True)
    ]
    assert page["headline"]["boards"] == sum(part.boards for part in page["mix"]) == count
    for link, expected in figures:
        assert qa.get(link).context["page"].paginator.count == expected, link


def test_rates_say_what_they_rest_on_and_incomplete_boards_are_counted_apart(qa, boards):
    page = qa.get("/")
    assert {part.label: part.boards for part in page.context["mix"] if part.boards} == {
        "Grade 0": 1,
        "Grade 2": 2,
        "Incomplete": 1,
    }
    assertContains(page, "3 of 4")
    assert "blue_stain" in page.context["not_measured"]


def test_a_bad_filter_shows_its_fault_and_no_figures(qa, boards):
    for url in ("/?period=x", "/boards/?since=soon", "/boards/?line=99", "/boards/?lot=%00", "/boards/?upload=1e40"):
        assertNotContains(qa.get(url), "scan-")


def test_users_text_stays_text(qa, boards):
    for url in ("/boards/", Board.objects.earliest("pk").get_absolute_url()):
        assertContains(qa.get(url), "N&lt;b&gt;1")
        assertNotContains(qa.get(url), "N<b>1")


def test_a_day_is_the_mills_day(camera):
    camera.push(knotty_board().jpeg(), scanned_at="2024-10-26T22:20:00Z")
    work()
    starts = dict(Total.objects.values_list("span", "scanned_at"))
    assert starts == {
        "day": datetime(2024, 10, 26, 22, tzinfo=UTC),
        "quarter": datetime(2024, 10, 26, 22, 15, tzinfo=UTC),
    }


@pytest.mark.parametrize("seed", range(3))
def test_the_totals_equal_a_recount_after_any_mix_of_events(camera, drop, confirm, seed):
    rng = random.Random(seed)
    images = [knotty_board(1).jpeg(), knotty_board(2).jpeg(), board_with().jpeg(), encoded(empty_belt())]
    for _ in range(25):
        at = timezone.now() - timedelta(hours=rng.randrange(50))
        side, lot = rng.choice(["top", "bottom"]), rng.choice(["", "L1"])
        camera.push(rng.choice(images), board=rng.choice("ABC"), side=side, lot=lot, scanned_at=at.isoformat())
        if rng.random() < 0.6:
            work()
        if rng.random() < 0.2:
            jobs.retry(rng.choice(Board.objects.order_by("pk")).pk)
        if rng.random() < 0.15:
            confirm(upload := drop({"a.jpg": images[0]}))
            work()
            uploads.delete(upload.pk)

    def totals():
        return sorted(row for row in Total.objects.values_list(*KEY, *SUMS) if any(row[len(KEY) :]))

    kept = totals()
    rebuild()
    assert kept == totals() != []


def test_edge_and_small_knots_are_charted_and_filtered_but_not_counted_twice(qa, camera):
    camera.push(board_with(("dead_knot", 200, 11, 26, 22, 0), ("dead_knot", 500, 70, 8, 7, 0)).jpeg(), board="both")
    camera.push(knotty_board().jpeg())
    work()
    page = qa.get("/").context
    assert {"Edge knot", "Small knot"} <= {trace["name"] for trace in page["rates_chart"]["data"]}
    assert page["headline"]["defects_per_metre"] == pytest.approx(4 / 1.6, rel=0.01)
    for name in ("edge_knot", "small_knot"):
        (rate,) = (rate for rate in page["rates"] if rate.kind.id == name)
        assert (rate.defects, rate.boards) == (1, 2)
        assert [board.name for board in qa.get(rate.link).context["page"]] == ["both"]


def test_days_are_counted_again_when_the_time_zone_changes(camera, settings):
    camera.push(knotty_board().jpeg(), scanned_at="2024-10-26T22:20:00Z")
    work()
    settings.TIME_ZONE = "UTC"
    follow_time_zone()
    assert {total.scanned_at for total in Total.objects.filter(span="day")} == {datetime(2024, 10, 26, tzinfo=UTC)}


def test_a_long_list_is_shown_before_it_is_counted_and_every_page_can_be_reached(qa):
    now = timezone.now()
    Board.objects.bulk_create(Board(name=f"B{at}.", scanned_at=now, last_scan_at=now) for at in range(5200))
    assertContains(qa.get("/boards/"), "At least 5,000")
    assert qa.get("/boards/", {"count": 1}).text == "5,200"
    assertContains(qa.get("/boards/", {"page": 104}), "B0.")
