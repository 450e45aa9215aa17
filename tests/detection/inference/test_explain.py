import numpy as np
import pytest

from detection.errors import InputError
from detection.inference.explain import explain
from detection.model_file import bundled_models, find_model, read_model
from detection.synthetic import SCALE
from tests.support import board_with, boxes, sources

KNOT, CRACK = ("dead_knot", 370, 40, 28, 24, 0), ("crack", 410, 115, 110, 3, 0)


@pytest.fixture
def explained(detector):
    frames = sources(board_with(KNOT, CRACK).frames())
    layout = detector.on_side(frames, SCALE).layout
    return lambda model, row: explain(model, frames, SCALE, layout, boxes(row))


@pytest.mark.parametrize("name", bundled_models())
@pytest.mark.parametrize("row", [KNOT, CRACK])
def test_the_map_is_hottest_on_the_chosen_defect_and_not_on_its_neighbour(explained, name, row):
    seen = explained(read_model(find_model(name)), row)
    y_mm, x_mm = np.multiply(np.unravel_index(seen.heat.argmax(), seen.heat.shape), seen.mm_per_px)
    assert abs(x_mm + seen.from_mm - row[1]) < row[3] / 2 + 8 and abs(y_mm - row[2]) < row[4] / 2 + 8
    assert seen.heat.shape == seen.pixels.shape[:2]
    assert np.multiply(seen.heat.shape, seen.mm_per_px) == pytest.approx((150, 170), abs=2)


def test_confidence_is_the_models_own_for_that_place(explained):
    model = read_model(find_model("default"))
    assert (
        explained(model, ("dead_knot", 440, 60, 20, 20, 0)).confidence < 0.05 < 0.4 < explained(model, KNOT).confidence
    )


def test_a_model_without_the_class_stands_in_any_knot_or_says_so(explained):
    model = read_model(find_model("default"))
    assert explained(model, ("edge_knot", *KNOT[1:])).confidence > 0.4
    with pytest.raises(InputError, match="does not look for wave"):
        explained(model, ("wave", *CRACK[1:]))
