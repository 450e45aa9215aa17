import cv2
import pytest

from tests.support import empty_belt, encoded, knotty_board
from webapp.intake.health import images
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
