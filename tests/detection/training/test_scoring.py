from dataclasses import replace

import pytest

from detection.evaluation.observe import score_samples
from detection.labels.reading import read_labels
from detection.synthetic import SCALE


@pytest.mark.parametrize(("architecture", "applies"), [("msfe-obb", True), ("deformable", False)])
def test_angle_error_is_reported_only_for_an_oriented_architecture(detector, labelled, architecture, applies):
    renamed = replace(detector, card=detector.card.model_copy(update={"architecture": architecture}))
    scores = score_samples(renamed, read_labels(labelled).samples, SCALE)
    assert scores.map50 > 0
    assert any(entry.angle_error_deg is not None for entry in scores.classes.values()) == applies
