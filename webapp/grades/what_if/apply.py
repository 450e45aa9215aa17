"""Grades the boards of a preview again for good, and keeps what changed."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from detection.errors import InputError
from webapp.accounts.models import User
from webapp.analytics.totals import recounting
from webapp.audit.log import Area, record
from webapp.boards.results import regrade
from webapp.grades.models import Outcome, WhatIf
from webapp.grades.scope import CHUNK
from webapp.grades.what_if.preview import outcome_of
from webapp.grades.what_if.tally import Tally, count_outcomes
from webapp.grades.what_if.terms import TriedTerms, reason_for
from webapp.intake.jobs import locked_board
from webapp.tasks import queue
from webapp.tasks.pacing import resting_afterwards


@transaction.atomic
def start(pk: int, user: User) -> None:
    what_if = WhatIf.objects.select_for_update().get(pk=pk)
    if what_if.applied_at or (what_if.applying and what_if.applying.is_open):
        return
    if what_if.draft:
        raise InputError("Save the changes before you apply them.")
    if what_if.tally is None or what_if.expired:
        raise InputError("Run the preview again, and apply that.")
    what_if.applying = queue.start("apply_what_if", "Applying it to past boards", user, slow=True, what_if=pk)
    what_if.applied_by = str(user)
    what_if.save()
    record(user, Area.GRADES, f"Began applying {what_if} to {Tally(what_if).boards:,} past boards ({what_if.scope}).")


def apply(what_if: WhatIf, progress: Callable[[float], None]) -> None:
    """Each board changes in a transaction of its own, with its outcome, so the work goes on where it was cut off."""
    if what_if.applied_at:
        return
    waiting = what_if.outcomes.filter(applied_at=None).order_by("board_id")
    total, terms, last = what_if.outcomes.count(), TriedTerms(what_if), 0
    done = total - waiting.count()
    while chunk := list(waiting.filter(board_id__gt=last).values_list("board_id", flat=True)[:CHUNK]):
        for last in chunk:
            with resting_afterwards():
                _apply_to_board(what_if, last, terms)
            done += 1
            progress(done / total)
    _finish(what_if)


@transaction.atomic
def _apply_to_board(what_if: WhatIf, board_pk: int, terms: TriedTerms) -> None:
    board = locked_board(board_pk)
    if (previewed := what_if.outcomes.filter(board_id=board_pk, applied_at=None).first()) is None:
        return
    if board is None or board.rule_set_id is None:
        previewed.delete()
        return
    tried = terms.of(board)
    outcome = outcome_of(what_if, board, tried)
    with recounting(board):
        regrade(board, tried)
        board.save()
    outcome.pk, outcome.new_grade, outcome.new_cents = previewed.pk, board.grade, board.value_cents
    outcome.applied_at, outcome.reason = timezone.now(), reason_for(board.grade, board.verdict)
    outcome.save()


@transaction.atomic
def _finish(what_if: WhatIf) -> None:
    what_if.tally = count_outcomes(what_if)
    if WhatIf.objects.filter(pk=what_if.pk, applied_at=None).update(tally=what_if.tally, applied_at=timezone.now()):
        Outcome.objects.filter(what_if=what_if).unchanged().delete()
        tally = Tally(what_if)
        text = f"Applied {what_if} to {tally.boards:,} past boards ({what_if.scope}): {tally.moved:,} changed grade."
        record(what_if.applied_by, Area.GRADES, text)
