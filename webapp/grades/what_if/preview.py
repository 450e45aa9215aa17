"""Works out what other rules or prices would make of stored boards, and changes none of them."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import prefetch_related_objects
from django.http import QueryDict

from detection.board import Board as MeasuredBoard
from detection.errors import InputError
from detection.grading import board_value, grade
from detection.grading.engine import assess
from webapp.accounts.models import User
from webapp.boards.filters import BoardFilter
from webapp.boards.measured import FIELDS_READ, measured_together
from webapp.boards.models import Board
from webapp.boards.terms import Terms
from webapp.grades import scope
from webapp.grades.models import Outcome, WhatIf
from webapp.grades.what_if.tally import count_outcomes
from webapp.grades.what_if.terms import TriedTerms, reason_for
from webapp.tasks import queue

PREVIEWS_KEPT = 10  # each has a row for every board in it
_FIELDS = (*FIELDS_READ, "line", "rule_set", "price_list", "grade", "value_cents", "override_grade")


@transaction.atomic
def start(what_if: WhatIf, chosen: BoardFilter, user: User) -> None:
    what_if.query, what_if.scope, what_if.username = scope.as_query(chosen), scope.in_words(chosen), str(user)
    what_if.save()
    what_if.previewing = queue.start("preview_what_if", "The preview", user, what_if=what_if.pk)
    what_if.save()


def preview(what_if: WhatIf, progress: Callable[[float], None]) -> None:
    if what_if.tally is not None:
        return
    chosen = scope.graded_boards(QueryDict(what_if.query))
    if not chosen.is_valid():
        raise InputError("Its filters name something that is gone. Choose the boards again.")
    _expire_old_previews()
    what_if.outcomes.all().delete()  # of an attempt that was cut off
    pks, terms, done = scope.pks_of(chosen.qs), TriedTerms(what_if), 0
    for chunk in scope.in_chunks(pks):
        boards = list(scope.graded().filter(pk__in=chunk).only(*_FIELDS).prefetch_related("lot", "model_version"))
        outcomes = []
        for number, (board, seen) in enumerate(zip(boards, measured_together(boards), strict=True), 1):
            tried = terms.of(board)
            outcomes.append(outcome_of(what_if, board, tried, *_result(board, seen, tried)))
            progress((done + number) / len(pks))
        Outcome.objects.bulk_create(outcomes, ignore_conflicts=True)
        done += len(chunk)
    WhatIf.objects.filter(pk=what_if.pk).update(tally=count_outcomes(what_if))


def outcome_of(
    what_if: WhatIf, board: Board, terms: Terms, new_grade: str = "", new_cents: int | None = None
) -> Outcome:
    return Outcome(
        what_if_id=what_if.pk,
        board_id=board.pk,
        old_rule_set_id=board.rule_set_id or 0,
        new_rule_set_id=terms.rule_set.pk,
        old_grade=board.grade,
        old_cents=board.value_cents,
        new_grade=new_grade,
        new_cents=new_cents,
    )


def _result(board: Board, seen: MeasuredBoard | None, terms: Terms) -> tuple[str, int | None]:
    """The grade and value that `regrade` would give, without the cost of its reasons, doubts and trim."""
    if seen is None:
        return "", None
    assessment = assess(seen, terms.rule_set.rules)
    new_grade = terms.grade_of(board, assessment.grade_of(assessment.best_column()))
    if terms.price_list is None or not (new_grade or assessment.scanned):
        return new_grade, None
    value = board_value(seen, new_grade or None, terms.price_list.prices)
    return new_grade, None if value is None else round(value * 100)


def _expire_old_previews() -> None:
    unapplied = WhatIf.objects.filter(applied_by="", expired=False)
    for pk in list(unapplied.values_list("pk", flat=True)[PREVIEWS_KEPT:]):
        with transaction.atomic():
            if unapplied.filter(pk=pk).update(expired=True):
                Outcome.objects.filter(what_if=pk).delete()


def with_reasons(what_if: WhatIf, shown: Iterable[Outcome]) -> list[Outcome]:
    """A preview stores no reasons, so they are worked out for the few boards on a page."""
    outcomes, terms = list(shown), TriedTerms(what_if)
    prefetch_related_objects(outcomes, "board__lot", "board__model_version", "old_rule_set")
    waiting = [outcome for outcome in outcomes if not outcome.applied_at and outcome.board.rule_set_id]
    for outcome, seen in zip(waiting, measured_together([outcome.board for outcome in waiting]), strict=True):
        if seen:
            verdict = grade(seen, terms.of(outcome.board).rule_set.rules)
            outcome.reason = reason_for(outcome.new_grade, verdict.model_dump())
    return outcomes
