"""The bundled model has seen only real wood, so what it finds here says how real the boards look."""

import numpy as np
import pytest

from detection.inference.detector import Detector
from detection.model_file import find_model
from detection.synthetic import Wood, generate


@pytest.fixture(scope="module")
def detect():
    detector = Detector.load(find_model("default"))
    return lambda board: detector.on_side([lambda jpeg=jpeg: jpeg for jpeg in board.frames()], board.scale).defects


def test_the_bundled_model_finds_most_knots(detect):
    hits = []
    for seed in range(5):
        board = generate(seed, Wood(length_mm=1200, knots_per_m=6))
        found = detect(board)
        for centre_mm in board.defects.centre_mm[board.defects.is_knot]:
            hits.append((np.hypot(*(found.centre_mm[found.is_knot] - centre_mm).T) < 15).any())
    assert len(hits) > 20
    assert np.mean(hits) >= 0.7


def test_the_bundled_model_finds_nearly_nothing_on_clear_boards(detect):
    clear = Wood(length_mm=1200, knots_per_m=0, cracks_per_m=0, resin_per_m=0, pith_chance=0)
    assert sum(len(detect(generate(seed, clear))) for seed in range(4)) <= 2
