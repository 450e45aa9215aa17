"""Hands live boards to the candidates on trial. Workers take them only when nothing else waits."""

from django.db.models import Q

from webapp.boards.models import Board
from webapp.rollout.models import ShadowGrade, Trial

MAX_WAITING = 500  # on a line that leaves the workers no time, further boards are passed over


def offer_to_trials(board: Board) -> None:
    trials = Trial.objects.filter(Q(line=None) | Q(line=board.line_id), running=True)
    drawn = [trial for trial in trials if board.is_drawn(f"trial {trial.pk}", trial.percent / 100)]
    if drawn and ShadowGrade.objects.filter(state=ShadowGrade.State.WAITING).count() < MAX_WAITING:
        for trial in drawn:
            fresh = {"state": ShadowGrade.State.WAITING, "live_grade": board.verdict.get("grade") or ""}
            ShadowGrade.objects.update_or_create(trial=trial, board=board, defaults=fresh)


def claim() -> ShadowGrade | None:
    """There is no lease: a board on which the candidate crashes the worker is not tried again."""
    waiting = ShadowGrade.objects.filter(state=ShadowGrade.State.WAITING)
    for row in waiting.order_by("pk")[:5]:
        if waiting.filter(pk=row.pk).update(state=ShadowGrade.State.TAKEN):
            return row
    return None
