"""Grades live boards with a candidate model, by the rules that gave their real grade."""

import logging
from typing import cast

from detection.board import SideName
from detection.grading import grade
from detection.sides import assemble
from webapp.boards.models import Lot
from webapp.boards.terms import own_terms
from webapp.rollout import shadow
from webapp.rollout.models import ShadowGrade
from workers.detectors import detector_of

log = logging.getLogger(__name__)


def grade_next_in_shadow() -> bool:
    """Whether a board was waiting."""
    row = shadow.claim()
    if row is None:
        return False
    try:
        board, detector = row.board, detector_of(row.trial.version)
        sides = {
            cast(SideName, side.name): detector.on_side(side.sources(), side.scale)
            for side in board.sides.all()
            if side.layout and side.scale
        }
        lot = board.lot or Lot()
        seen = assemble(board.name, sides, detector.card.checked_classes, lot.width_mm, lot.thickness_mm)
        verdict = grade(seen, own_terms(board).rule_set.rules)
        answer = {"grade": verdict.grade or "", "reason": verdict.reasons[0].text if verdict.reasons else ""}
        ShadowGrade.objects.filter(pk=row.pk).update(state=ShadowGrade.State.DONE, **answer)
    except Exception:
        log.exception("The candidate could not grade board %s.", row.board_id)
    return True
