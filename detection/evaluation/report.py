"""Every figure of one model on one set of labelled images, under one protocol."""

from collections.abc import Sequence

import numpy as np

from detection.evaluation.figures import THRESHOLDS, Curve, Report
from detection.evaluation.observe import Observation, match_observations, why_no_angles
from detection.metrics.bootstrap import FEWEST_BOARDS, OVERALL, intervals, redrawn_figures
from detection.metrics.outcomes import Outcomes, outcomes
from detection.metrics.overlap import Overlap, Rows
from detection.metrics.ranking import FIGURES, rankings
from detection.metrics.scores import number, score
from detection.metrics.shapes import ShapeReport
from detection.model_file import Card


def report(seen: Sequence[Observation], board_of_image: Rows, card: Card, overlap: Overlap) -> tuple[Report, Outcomes]:
    matches = match_observations(seen, overlap)
    ranked, became = rankings(matches, card.thresholds), outcomes(matches, card.thresholds, overlap)
    draws, no_angles = redrawn_figures(ranked, board_of_image), why_no_angles(card, matches.labels)
    curves = {name: np.round(ranking.at_thresholds(THRESHOLDS), 4) for name, ranking in ranked.items()}
    right = {name: became.right(name) for name in ranked} | {OVERALL: became.right()}
    too_rare = {name for name, one in ranked.items() if len(set(board_of_image[one.label_image])) < FEWEST_BOARDS}
    figures = Report(
        **dict(score(matches, card.thresholds, not no_angles)),
        overlap=overlap,
        images=len(seen),
        boards=board_of_image.max() + 1,
        intervals={name: intervals(table) for name, table in draws.items() if name not in too_rare},
        ap50_draws={name: list(map(number, table[:, FIGURES.index("ap50")].round(4))) for name, table in draws.items()},
        curves={name: Curve(precision=list(map(number, at[0])), recall=at[1].tolist()) for name, at in curves.items()},
        confusion=became.confusion(),
        recall_by_size={name: became.recall_by_size(name) for name in ranked},
        why_no_angles=no_angles,
        shapes={name: ShapeReport.of(became.errors(rows), not no_angles) for name, rows in right.items()},
    )
    return figures, became
