import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.archives import as_folder
from detection.evaluation.observe import match_observations, observe_all
from detection.imaging.scale import Scale
from detection.labels.reading import read_labels
from detection.metrics.agreement import agreement
from detection.metrics.bootstrap import OVERALL, interval, paired_interval, redrawn_figures
from detection.metrics.boxes import Boxes
from detection.metrics.matching import match
from detection.metrics.outcomes import outcomes
from detection.metrics.ranking import rankings
from detection.metrics.scores import score
from tests.detection.metrics.peers import brute_force_polygon_map, pycocotools_scorer
from tests.support import REAL_DATA, boxes

CRACK, KNOT = ("crack", 100, 50, 80, 10, 179), ("live_knot", 30, 30, 20, 20, 0)
THRESHOLDS = {"crack": 0.3, "live_knot": 0.3, "dead_knot": 0.3}


def matched(*images, overlap="polygon"):
    found, labels = zip(*images, strict=True)
    return match(Boxes.of(found), Boxes.of(labels), overlap)


def crowded_images(seed, images=12, noise=2):
    """Labels that overlap each other, each found up to three times."""
    rng, found, labels = np.random.default_rng(seed), [], []
    for _ in range(images):
        count = rng.integers(7)
        shapes = np.c_[rng.uniform(0, 40, (count, 2)), rng.uniform(15, 50, (count, 2)), rng.uniform(0, 180, count)]
        names, copies = rng.choice(list(THRESHOLDS), count), np.repeat(np.arange(count), rng.integers(4, size=count))
        guesses = shapes[copies] + rng.normal(0, noise, (len(copies), 5))
        labels.append(boxes(*((name, *shape) for name, shape in zip(names, shapes, strict=True))))
        rows = ((name, *shape) for name, shape in zip(names[copies], guesses, strict=True))
        found.append(boxes(*rows, confidence=rng.random(len(copies)).round(2)))
    return Boxes.of(found), Boxes.of(labels)


def test_without_labels_there_is_no_map_and_without_detections_it_is_zero():
    assert score(matched((boxes(CRACK), boxes())), THRESHOLDS).map50 is None
    assert score(matched((boxes(), boxes(CRACK))), THRESHOLDS).map50 == 0


def test_a_detection_on_a_clear_board_is_a_false_positive():
    matches = matched((boxes(CRACK, confidence=0.5), boxes(CRACK)), (boxes(CRACK, confidence=0.9), boxes()))
    crack = score(matches, THRESHOLDS).classes["crack"]
    assert (crack.ap50, crack.precision, crack.recall) == (0.5, 0.5, 1)


def test_angle_error_wraps_and_leaves_out_round_knots():
    classes = score(matched((boxes((*CRACK[:5], 1), (*KNOT[:5], 30)), boxes(CRACK, KNOT))), THRESHOLDS).classes
    assert classes["crack"].angle_error_deg == pytest.approx(2)
    assert (classes["live_knot"].angle_error_deg, classes["live_knot"].round_left_out) == (None, 1)


@pytest.mark.parametrize(("overlap", "levels"), [("polygon", 5), ("probiou", 10), ("coco", 10)])
def test_only_polygons_tell_a_round_knots_box_from_itself_turned(overlap, levels):
    assert (matched((boxes((*KNOT[:5], 45)), boxes(KNOT)), overlap=overlap).label >= 0).sum() == levels


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_figures_equal_pycocotools_and_brute_force(seed):
    found, labels = crowded_images(seed)
    upright, exact = (score(match(found, labels, overlap), THRESHOLDS) for overlap in ("coco", "polygon"))
    assert (upright.map50, upright.map50_95) == pytest.approx(pycocotools_scorer(found, labels)(), abs=1e-6)
    assert (exact.map50, exact.map50_95) == pytest.approx(brute_force_polygon_map(found, labels), abs=1e-6)


@pytest.mark.realdata
def test_they_do_so_on_the_real_test_frames(detector):
    with as_folder([REAL_DATA / "vsb-frames" / "test.zip"]) as (folder,):
        seen = list(observe_all(detector, read_labels(folder).samples, Scale(0.2745, 0.6857, "y")))
    for overlap, peer in (("coco", lambda *both: pycocotools_scorer(*both)()), ("polygon", brute_force_polygon_map)):
        matches = match_observations(seen, overlap)
        ours = score(matches, detector.card.thresholds)
        assert (ours.map50, ours.map50_95) == pytest.approx(peer(matches.found, matches.labels), abs=1e-6)


def test_the_confusion_matrix_has_background_and_recall_goes_by_size():
    found = boxes(
        ("dead_knot", *KNOT[1:]), CRACK, ("crack", 500, 50, 80, 10, 0), CRACK, confidence=[0.9, 0.8, 0.7, 0.1]
    )
    became = outcomes(matched((found, boxes(KNOT, CRACK, ("crack", 300, 9, 15, 2, 0)))), THRESHOLDS, "polygon")
    assert became.confusion() == {"": {"crack": 1}, "crack": {"": 1, "crack": 1}, "live_knot": {"dead_knot": 1}}
    assert became.recall_by_size("crack") == [(0, 0), (0, 1), (0, 0), (0, 0), (1, 1)]


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_the_matrix_gives_the_same_precision_and_recall(seed):
    matches = match(*crowded_images(seed))
    table = outcomes(matches, THRESHOLDS, "polygon").confusion()
    for name, of in score(matches, THRESHOLDS).classes.items():
        right, shown = table[name].get(name, 0), sum(row.get(name, 0) for row in table.values())
        assert (right / sum(table[name].values()), right / shown if shown else None) == (of.recall, of.precision)


def test_intervals_widen_when_images_share_boards_and_pairing_narrows_them():
    found, labels = crowded_images(0, images=10)
    copies = [
        Boxes.of([part.defects[part.image == at // 8] for at in range(80)]) for part in (found, labels)
    ]  # ten boards of eight like frames
    ranked = rankings(match(*copies), THRESHOLDS)
    apart, together = (redrawn_figures(ranked, np.arange(80) // frames)[OVERALL][:, 2] for frames in (1, 8))
    assert np.ptp(interval(together)) > 2 * np.ptp(interval(apart))
    assert paired_interval(together.tolist(), (together + 0.01).tolist()) == pytest.approx((0.01, 0.01))
    assert redrawn_figures(ranked, np.arange(80) // 20) == {}


def test_agreement_keeps_overgrades_apart_and_weights_kappa_by_distance():
    of = agreement([("A", "A"), ("B", "B"), ("B", "A"), ("", "A"), ("A", "B")], ["A", "B"])
    # Seen: 1 + 2 + 1 = 4 steps apart. By chance: (2 × 2 + 2 × 3 + 2 × 3 + 1 × 2) / 5 = 3.6.
    assert (of.same, of.overgraded, of.undergraded, of.kappa) == (2, 2, 1, pytest.approx(1 - 4 / 3.6))
    assert agreement([("A", "A")], ["A", "B"]).kappa is None and agreement([], ["A"]) is None
