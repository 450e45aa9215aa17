import cv2
import numpy as np
import pytest

from detection.imaging.scale import Scale
from detection.labels.sample import Sample
from detection.training.crops import Crops
from detection.training.recipe import Recipe


@pytest.fixture
def crops_of_a_slanted_crack(tmp_path):
    outline = cv2.boxPoints(((160, 96), (80, 10), 30))
    pixels = cv2.fillConvexPoly(np.full((192, 320, 3), 160, np.uint8), outline.round().astype(np.int32), (0, 0, 0))
    cv2.imwrite(str(tmp_path / "board.png"), pixels)
    sample = Sample(tmp_path / "board.png", ["crack"], [(outline + 0.5) / [320, 192]])

    def crops(architecture):
        made = Crops([sample], ["crack"], Scale(0.48, 0.48, "x"), Recipe(architecture=architecture))
        return [made[at] for at in range(6)]

    return crops


def test_an_oriented_network_gets_the_slanted_box(crops_of_a_slanted_crack):
    for crop in crops_of_a_slanted_crack("msfe-obb"):
        ((_, _, _, width, height, angle),) = crop["rows"]
        assert max(width * 320, height * 192) > 5 * min(width * 320, height * 192)
        assert abs(np.sin(2 * angle)) > 0.6


def test_an_axis_aligned_network_gets_the_upright_box_round_the_same_pixels(crops_of_a_slanted_crack):
    for crop, turned in zip(crops_of_a_slanted_crack("deformable"), crops_of_a_slanted_crack("msfe-obb"), strict=True):
        ((_, x, y, width, height, angle),), (box,) = crop["rows"], turned["rows"]
        corners = cv2.boxPoints((box[1:3] * [320, 192], box[3:5] * [320, 192], np.degrees(box[5])))
        assert angle == 0
        assert [x * 320, y * 192] == pytest.approx(corners.mean(0), abs=1)
        assert [width * 320, height * 192] == pytest.approx(np.ptp(corners, axis=0), abs=2)
        np.testing.assert_array_equal(crop["img"], turned["img"])


def test_an_enlarged_knot_keeps_its_label_around_it(tmp_path):
    pixels = cv2.circle(np.full((320, 320, 3), 160, np.uint8), (160, 160), 20, (0, 0, 0), cv2.FILLED)
    cv2.imwrite(str(tmp_path / "board.png"), pixels)
    sample = Sample(tmp_path / "board.png", ["dead_knot"], [(cv2.boxPoints(((160.5, 160.5), (41, 41), 0))) / 320])
    crops = Crops([sample], ["dead_knot"], Scale(0.48, 0.48, "x"), Recipe(enlarged_share=1))
    for crop in (crops[at] for at in range(6)):
        ((_, x, y, width, height, _),) = crop["rows"]
        assert max(width * 320, height * 192) > 1.3 * 41
        assert crop["img"][round(y * 192), round(x * 320)].max() < 20
