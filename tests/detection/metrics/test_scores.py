import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from detection.metrics.matching import match
from detection.metrics.scores import score
from tests.support import boxes

CRACK, KNOT = ("crack", 100, 50, 80, 10, 179), ("live_knot", 30, 30, 20, 20, 0)
THRESHOLDS = {"crack": 0.3, "live_knot": 0.3}


def test_without_labels_there_is_no_map():
    assert score([match(boxes(CRACK), boxes())], THRESHOLDS).map50 is None


def test_a_detection_on_a_clear_board_is_a_false_positive():
    images = [match(boxes(CRACK, confidence=0.5), boxes(CRACK)), match(boxes(CRACK, confidence=0.9), boxes())]
    crack = score(images, THRESHOLDS).classes["crack"]
    assert (crack.ap50, crack.precision, crack.recall) == (0.5, 0.5, 1)


def test_angle_error_wraps_and_leaves_out_round_knots():
    classes = score([match(boxes((*CRACK[:5], 1), (*KNOT[:5], 30)), boxes(CRACK, KNOT))], THRESHOLDS).classes
    assert classes["crack"].angle_error_deg == pytest.approx(2)
    assert (classes["live_knot"].angle_error_deg, classes["live_knot"].round_left_out) == (None, 1)


def test_probiou_cannot_tell_a_square_from_itself_turned():
    found, labels = boxes((*KNOT[:5], 45)), boxes(KNOT)
    assert (match(found, labels).hit.sum(), match(found, labels, "probiou").hit.sum()) == (5, 10)


@pytest.mark.parametrize("seed", range(5))
def test_axis_aligned_figures_equal_pycocotools(seed):
    rng, names = np.random.default_rng(seed), list(THRESHOLDS)
    matches, truths, detections = [], [], []
    for image in range(20):
        labels = np.c_[rng.integers(2, size=6), rng.uniform(0, 90, (6, 2)), rng.uniform(10, 50, (6, 2))][
            : rng.integers(7)
        ]
        found = np.repeat(labels, rng.integers(3, size=len(labels)), 0)
        found[:, 1:] += rng.normal(0, 2, (len(found), 4))
        confidence = rng.random(len(found))
        ours = [
            [(names[int(kind)], x + w / 2, y + h / 2, w, h, 0) for kind, x, y, w, h in rows] for rows in (found, labels)
        ]
        matches.append(match(boxes(*ours[0], confidence=confidence), boxes(*ours[1])))
        for rows, scores, into in ((labels, np.ones(len(labels)), truths), (found, confidence, detections)):
            for (kind, *box), sure in zip(rows, scores, strict=True):
                entry = {
                    "image_id": image,
                    "category_id": int(kind),
                    "bbox": box,
                    "score": sure,
                    "area": box[2] * box[3],
                }
                into.append(entry | {"id": len(into) + 1, "iscrowd": 0})
    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": [{"id": n} for n in range(20)],
        "categories": [{"id": 0}, {"id": 1}],
        "annotations": truths,
    }
    truth.createIndex()
    peer = COCOeval(truth, truth.loadRes(detections), "bbox")
    peer.evaluate(), peer.accumulate(), peer.summarize()
    scores = score(matches, THRESHOLDS)
    assert (scores.map50_95, scores.map50) == pytest.approx(peer.stats[:2], abs=1e-6)
