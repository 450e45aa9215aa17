from datetime import UTC, datetime, time, timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from tests.support import boxes
from tests.webapp.analytics.mill import add_shifts, boards_by, found
from webapp.analytics.models import Shift
from webapp.analytics.shift_report import send_shift_reports
from webapp.analytics.shifts import Calendar
from webapp.notices.models import Delivery, Recipient


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    return lambda text: monkeypatch.setattr(timezone, "now", lambda: utc(text))


@pytest.mark.parametrize(("morning", "hours"), [("2024-03-31", 7.5), ("2024-06-01", 8.5), ("2024-10-27", 9.5)])
def test_a_night_follows_the_mills_clock_when_that_changes(morning, hours):
    add_shifts()
    calendar = Calendar()
    night = next(calendar.begun_by(utc(f"{morning}T03:00")))
    assert (night.name, night.end - night.start) == ("Night", timedelta(hours=hours))
    quarters = [calendar.place(night.start + timedelta(minutes=15 * at)) for at in range(-4, 48)]
    assert sum(place["shift_id"] == night.shift_id for place in quarters) == 4 * hours
    assert len({place["hour"] for place in quarters if place["shift_id"] == night.shift_id}) == hours + 0.5


def test_a_shift_runs_on_its_own_weekdays_and_may_end_on_another():
    shift = Shift.objects.create(name="Friday night", starts=time(22), ends=time(6), weekdays=[4])
    nights = ("2024-05-31T02:00", "2024-06-01T02:00", "2024-06-02T02:00")
    assert [Calendar().place(utc(at))["shift_id"] for at in nights] == [0, shift.pk, 0]


def test_an_administrator_defines_shifts_that_do_not_overlap(as_role, mill, django_capture_on_commit_callbacks):
    def add(name, starts, ends):
        with django_capture_on_commit_callbacks(execute=True):
            form = {"name": name, "starts": starts, "ends": ends, "weekdays": list(range(7))}
            return as_role("administrator").post("/admin/analytics/shift/add/", form)

    mill.scan("B1", at=utc("2024-06-01T02:00"))
    mill.inspect(found(boxes()))
    assert add("Night", "22:00", "06:00").status_code == 302
    assertContains(add("Early", "05:30", "14:00"), "It overlaps Night")
    assert boards_by("shift_id") == {(Shift.objects.get().pk,): 1}


@pytest.fixture
def two_shifts(mill, clock):
    """The night ends at 04:30 UTC. All three boards are inspected after that."""
    add_shifts()
    clock("2052-06-01T04:32")
    for name, at in (("A", "2052-05-31T21:00"), ("B", "2052-06-01T04:29:59"), ("C", "2052-06-01T04:30")):
        mill.scan(name, at=utc(at))
    return mill


def test_a_board_belongs_to_the_shift_in_which_it_was_scanned(two_shifts, as_role, clock):
    clock("2052-06-01T06:30")
    two_shifts.inspect(found(boxes()))
    manager = as_role("manager")
    page = manager.get("/now/").context
    assert (page["this"]["boards"], page["this"]["boards_per_hour"], page["this"]["value"]) == (1, 0.5, 450)
    assert (page["last"]["boards"], page["last"]["shift"]) == (2, "Night, Fri 31 May, 22:00–06:30")
    assert [board.name for board in manager.get(page["last"]["link"]).context["boards"]] == ["B", "A"]


def test_a_shifts_report_is_emailed_once_when_its_boards_are_inspected(two_shifts, clock):
    Recipient.objects.create(email="manager@example.com", shift_reports=True)
    Recipient.objects.create(email="alerts@example.com")
    clock("2052-06-01T04:40")
    send_shift_reports()
    assert not Delivery.objects.exists()

    two_shifts.inspect(found(boxes(("dead_knot", 500, 70, 44, 42, 0))))
    send_shift_reports()
    send_shift_reports()
    (email,) = Delivery.objects.all()
    assert (email.email, email.subject) == ("manager@example.com", "Knotline: 2 boards, Night, Fri 31 May, 22:00–06:30")
    assert "Dead knot | 100% | 2" in email.body
    assert "Value, EUR" in email.html
