"""Counts boards again after a change of shifts, time zone, or a lot's supplier or species, and after an upgrade.

It goes a few boards at a time, beside the workers, and can be stopped anywhere.
"""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from webapp.analytics.models import CountedBoard, CountedLot
from webapp.analytics.shifts import Calendar
from webapp.analytics.totals import ledger
from webapp.boards.models import HAS_RESULT, Board, Lot
from webapp.tasks import queue
from webapp.tasks.models import Task
from webapp.tasks.pacing import resting_afterwards

KIND = "recount"
AT_ONCE = 2000  # so many boards take a second or two, and more go to a background task
_QUICKLY = 100_000  # more would hold up the tasks that people wait for


def catch_up() -> None:
    """Call it after any such change. A chore does too, so none is missed."""
    behind = _boards_behind()
    if behind > AT_ONCE:
        with transaction.atomic():
            ledger.lock()
            if not running():
                title = "Counting past boards again; the figures are not complete until this ends"
                queue.start(KIND, title, slow=behind > _QUICKLY)
    elif behind:
        recount()


def running() -> Task | None:
    return Task.objects.filter(kind=KIND, free_at__isnull=False).first()


def days_are_moving() -> bool:
    """Whether some boards are not yet counted under their day and shift."""
    return CountedLot.objects.filter(boards__gt=0).exclude(calendar=Calendar().stamp).exists()


def recount(progress: Callable[[float], object] = lambda share_done: None) -> None:
    """Newest lots first, since most people look at recent days."""
    behind, done = max(1, _boards_behind()), 0
    while lots := list(_outdated().order_by("-lot_id")):
        for lot in lots:
            ids = list(_boards_of(lot).order_by("-pk").values_list("pk", flat=True))
            for start in range(0, len(ids), ledger.CHUNK):
                with resting_afterwards(), transaction.atomic():
                    chunk = Board.objects.filter(pk__in=ids[start : start + ledger.CHUNK]).order_by("pk")
                    ledger.count(boards := list(chunk.select_for_update(no_key=True)), +1)
                done += len(boards)
                progress(min(1, done / behind))
            with transaction.atomic():
                ledger.lock()
                if not _boards_of(lot).exists():
                    CountedLot.objects.filter(pk=lot.pk).delete()
    if done > AT_ONCE:
        _drop_empty_rows()


def rebuild(progress: Callable[[float], object] = lambda share_done: None) -> None:
    _forget_everything()
    recount(progress)


@transaction.atomic
def _forget_everything() -> None:
    """Leaves every board to the next recount."""
    ledger.lock()
    CountedBoard.objects.all().delete()
    for table in ledger.TABLES:
        table._default_manager.all().delete()
    lots = Board.objects.filter(HAS_RESULT).values_list("lot_id").annotate(Count("pk"))
    CountedLot.objects.bulk_create(CountedLot(lot_id=lot_id or 0, boards=boards) for lot_id, boards in lots)


def _outdated() -> QuerySet[CountedLot]:
    alike = Lot.objects.filter(pk=OuterRef("lot_id"), supplier=OuterRef("supplier"), species=OuterRef("species"))
    return CountedLot.objects.filter(~Q(calendar=Calendar().stamp) | (~Exists(alike) & ~Q(lot_id=0)), boards__gt=0)


def _boards_behind() -> int:
    return int(_outdated().aggregate(behind=Sum("boards", default=0))["behind"])


def _boards_of(lot: CountedLot) -> QuerySet[Board] | QuerySet[CountedBoard]:
    if not lot.calendar:
        return Board.objects.filter(HAS_RESULT, lot=lot.lot_id or None, counted=None)
    return CountedBoard.objects.filter(**dict(zip(ledger.key_names(CountedLot), lot.pk, strict=True)))


def _drop_empty_rows() -> None:
    for table in ledger.TABLES:
        with transaction.atomic():
            ledger.lock()
            table._default_manager.filter(boards=0).delete()
