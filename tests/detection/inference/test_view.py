import cv2
import numpy as np
import pytest

from detection.geometry import angle_error_deg
from detection.imaging.scale import Scale
from detection.inference.view import View
from detection.model_file import Card


def fit_the_white_shape(pixels):
    """A stand-in network with one anchor."""
    assert not np.any(np.remainder(pixels.shape[:2], 32))
    centre, size, degrees = cv2.fitEllipse(cv2.findContours(np.uint8(pixels[..., 0] > 127), 0, 1)[0][0])
    return np.array([*np.add(centre, 0.5), *np.add(size, 0.8), 0.9, np.radians(degrees)], np.float32)[:, None]


@pytest.mark.parametrize(
    "seen", [Scale(0.3, 0.3, "y"), Scale(0.3, 0.7, "y"), Scale(0.7, 0.3, "x"), Scale(0.3, 0.5, "x")]
)
def test_what_a_network_finds_in_its_own_view_comes_back_to_where_it_is_in_the_window(seen):
    view = View(Card(architecture="any", classes=["knot"], mm_per_px=0.3, thresholds={"knot": 0.3}, input_scale=seen))
    window = cv2.ellipse(np.zeros((256, 352, 3), np.uint8), ((220, 90), (120, 40), 30), (255, 255, 255), cv2.FILLED)
    x, y, length, width, score, radians = view.around(fit_the_white_shape)(window)[:, 0]
    assert (x, y, length, width) == pytest.approx((220.5, 90.5, 121, 41), abs=2)
    assert score == pytest.approx(0.9) and angle_error_deg(np.degrees(radians), 30) < 1
    back = view.map_in_window(view.network_input(window)[..., 0], window)
    assert ((back > 127) != (window[..., 0] > 127)).sum() < 150
