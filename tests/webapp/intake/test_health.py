from datetime import date, time

import cv2
import pytest
from django.utils import timezone

from tests.support import empty_belt, encoded, knotty_board
from webapp.analytics.models import Shift
from webapp.analytics.shifts import instant
from webapp.intake.activity import count_scan
from webapp.intake.health import images
from webapp.intake.health.silence import watch_silence
from webapp.notices.models import Alert
from workers.inspection import work


def open_alerts():
    return list(Alert.objects.filter(closed_at=None).values_list("text", flat=True))


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda pixels: pixels // 2, "darker"),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 2), "blurred"),
        (lambda _: empty_belt(), "no board"),
    ],
)
def test_a_run_of_spoilt_images_raises_an_alert_and_one_does_not(camera, monkeypatch, spoil, word):
    for name, sides in (("RUN", 2), ("BAD_IN_RUN", 2), ("LEARNT_FROM", 2)):
        monkeypatch.setattr(images, name, sides)
    counts = []
    for number, spoilt in enumerate([False, False, True, True, False]):
        pixels = knotty_board(1 + number % 2).pixels[:400]
        camera.push(encoded(spoil(pixels) if spoilt else pixels, ".bmp"), board=number)
        work()
        images.watch_images()
        counts.append(len(open_alerts()))
    assert counts == [0, 0, 0, 1, 0] and word in Alert.objects.get().text


@pytest.fixture
def alerts_at(camera, monkeypatch):
    """On a day of March 2025. The camera's last scan came on Friday the 7th, at 13:50."""
    count_scan(camera.camera, 1, instant(date(2025, 3, 7), time(13, 50)))

    def look(day, hour, minute):
        monkeypatch.setattr(timezone, "now", lambda: instant(date(2025, 3, day), time(hour, minute)))
        watch_silence()
        return len(open_alerts())

    return look


def test_a_silent_camera_raises_one_alert_which_its_next_scan_ends(camera, new_camera, alerts_at):
    new_camera("not installed yet")
    assert [alerts_at(7, 14, 19), alerts_at(7, 14, 21), alerts_at(8, 9, 0)] == [0, 1, 1]
    count_scan(camera.camera, 1, timezone.now())
    assert alerts_at(8, 9, 1) == 0 and "since 7 Mar, 13:50" in Alert.objects.get().text


def test_silence_counts_only_within_shifts(alerts_at):
    Shift.objects.create(name="Early", starts=time(6), ends=time(14), weekdays=[0, 1, 2, 3, 4])
    assert [alerts_at(9, 12, 0), alerts_at(10, 6, 19), alerts_at(10, 6, 21), alerts_at(10, 20, 0)] == [0, 0, 1, 1]


@pytest.mark.parametrize("change", [{"silent_minutes": None}, {"token_sha256": ""}])
def test_a_camera_that_is_not_expected_to_send_may_be_silent(alerts_at, configure, change):
    configure(**change)
    assert alerts_at(10, 12, 0) == 0
