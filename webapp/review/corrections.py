"""Stores what QA says about a board, and grades it again at once."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from detection.board import SideName
from detection.errors import InputError
from detection.geometry import Defects
from webapp.accounts.models import User
from webapp.analytics.totals import recounting
from webapp.audit.log import Area, record
from webapp.boards.models import Board, Side
from webapp.boards.results import regrade, store_defects
from webapp.boards.terms import own_terms
from webapp.intake.jobs import locked_board
from webapp.review.models import Correction

_OVERHANG_MM = 5  # of a box's centre
StoredDefect = dict[str, Any]  # its `defect_class`, `confidence` and `corners_mm`


class ConflictError(InputError):
    """The board has changed since its editor loaded it."""


@contextmanager
def _editing(pk: int, seen_version: int, user: User) -> Iterator[tuple[Board, Correction]]:
    """Change the board and describe that in the correction. It is then graded again, counted and logged."""
    with transaction.atomic():
        board = locked_board(pk)
        if board is None or board.rule_set is None:
            raise InputError("The board has no result to correct.")
        if board.result_version != seen_version:
            last = board.corrections.last()
            who = f" The last correction was {last.username}’s, at {timezone.localtime(last.at):%H:%M}." if last else ""
            raise ConflictError(f"Nothing was saved: the board has changed since you opened it.{who}")
        correction, was = Correction(board=board, username=str(user), model_version=board.model_version), board.grade
        with recounting(board):
            yield board, correction
            regrade(board, own_terms(board))
            board.save()
        if board.grade != was:
            correction.text += f" Grade: {was or 'none'} → {board.grade or 'none'}."
        correction.save()
        record(user, Area.GRADES, f"Board {board} (number {pk}): {correction}")


def stored_defects(side: Side) -> list[StoredDefect]:
    return [dict(row) for row in side.defects.values("defect_class", "confidence", "corners_mm")]


def correct(pk: int, seen_version: int, sides: Mapping[SideName, Defects], user: User) -> None:
    """`sides` has the true defects of every inspected side."""
    with _editing(pk, seen_version, user) as (board, correction):
        stored = [side for side in board.sides.all() if side.layout]
        if {side.name for side in stored} != set(sides) or board.status == Board.Status.RECEIVING:
            raise ConflictError("Nothing was saved: more of this board is arriving.")
        assert board.model_version
        changes: Counter[str] = Counter()
        for name, defects in sides.items():
            side = next(side for side in stored if side.name == name)
            assert side.layout
            half_mm = np.array([side.layout["length_mm"], side.layout["width_mm"]]) / 2
            if (np.abs(defects.centre_mm - half_mm) > half_mm + _OVERHANG_MM).any():
                raise InputError(f"A box on the {name} side is off the board.")
            correction.replaced[name] = stored_defects(side)
            changes += _changes(correction.replaced[name], defects)
            store_defects(
                side, defects[np.argsort(defects.centre_mm[:, 0], kind="stable")], board.model_version.card["classes"]
            )
        board.sides.filter(name__in=sides).update(reviewed=True)
        board.reviewed_at = timezone.now()
        correction.text = f"Reviewed: {', '.join(f'{count} {word}' for word, count in changes.items()) or 'clear'}."


def _changes(before: list[StoredDefect], after: Defects) -> Counter[str]:
    old = Counter((row["defect_class"], str(row["corners_mm"])) for row in before)
    new = Counter(zip(after.classes.tolist(), map(str, after.corners_mm.round(2).tolist()), strict=True))
    gone, come = (old - new).total(), (new - old).total()
    changed = min(gone, come)
    return +Counter(
        {"accepted": (old & new).total(), "changed": changed, "rejected": gone - changed, "drawn": come - changed}
    )


def override(pk: int, seen_version: int, grade: str, reason: str, user: User) -> None:
    """No grade takes an override back."""
    with _editing(pk, seen_version, user) as (board, correction):
        assert board.rule_set
        if grade and grade not in board.rule_set.grades:
            raise InputError(f"The board’s rules have no grade {grade}.")
        if grade and not reason:
            raise InputError("Say why the grade is overridden.")
        board.override_grade, board.override_reason = grade, reason if grade else ""
        correction.text = f"Overrode the grade: “{reason}”." if grade else "Took the override back."


def originals(board: Board) -> dict[str, list[StoredDefect]]:
    """The model's own output, for each side that has been reviewed."""
    return {side: rows for one in reversed(board.corrections.all()) for side, rows in one.replaced.items()}
