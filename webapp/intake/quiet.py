"""Closes sides whose frames have stopped coming. Time when the site could not receive them does not count."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from webapp.boards.models import Board, Line, Side
from webapp.intake.counters import first_frame
from webapp.intake.jobs import enqueue, locked_board
from webapp.intake.models import Uptime
from webapp.intake.overload import overload
from webapp.intake.status import settle

HEARTBEAT_SECONDS = 2
_OUTAGE = timedelta(seconds=4 * HEARTBEAT_SECONDS)
_OVERTAKING = timedelta(seconds=1)  # on parallel connections, a board's first file may pass the last of the one before


def record_uptime(restarted: bool = False) -> None:
    """The receiving process calls this every few seconds. A gap between calls was an outage, and so is overload."""
    if overload() and not restarted:
        return
    now = timezone.now()
    if restarted or not Uptime.objects.filter(until__gte=now - _OUTAGE).update(until=now):
        Uptime.objects.update_or_create(pk=1, defaults={"since": now, "until": now})


def close_quiet_sides() -> None:
    """Also ends the wait of boards for a side that has not come. Few are open, so they are sifted here."""
    receiving = Board.objects.exclude(status=Board.Status.DONE).filter(status=Board.Status.RECEIVING)
    boards = list(receiving.values_list("pk", "line_id", "last_scan_at"))
    if not boards:
        return
    cutoffs = _cutoffs()

    def is_quiet(line_id: int | None, last_scan_at: datetime) -> bool:
        return line_id in cutoffs and last_scan_at <= cutoffs[line_id]

    open_sides = Side.objects.filter(state=Side.State.OPEN).annotate(line_id=F("board__line")).select_related("camera")
    for side in open_sides.order_by("last_scan_at"):
        if is_quiet(side.line_id, side.last_scan_at) or _camera_has_moved_on(side):
            _close(side)
    for pk, line_id, last_scan_at in boards:
        if is_quiet(line_id, last_scan_at):
            _end_wait(pk, last_scan_at)


def _cutoffs() -> dict[int | None, datetime]:
    """By line, the time before which a last scan is too long ago."""
    uptime = Uptime.objects.first()
    if uptime is None:
        return {}
    lines = Line.objects.values_list("pk", "quiet_seconds")
    cutoffs = ((pk, uptime.until - timedelta(seconds=seconds)) for pk, seconds in lines)
    return {pk: cutoff for pk, cutoff in cutoffs if cutoff >= uptime.since}


def _camera_has_moved_on(side: Side) -> bool:
    if not (side.open_ended and side.camera) or timezone.now() - side.last_scan_at < _OVERTAKING:
        return False
    return side.camera.stored_sides().filter(name=side.name, last_scan_at__gt=side.last_scan_at).exists()


@transaction.atomic
def _close(side: Side) -> None:
    board, frames = locked_board(side.board_id), list(side.scans.values_list("frame", flat=True))
    if board is None:
        return
    first, last = (first_frame(side, frames), max(frames)) if side.open_ended else (0, side.last_frame)
    # Where frames overlap, the inspection sees whether a lost one mattered.
    is_whole = last is not None and (side.advance_mm or len(frames) == last - first + 1)
    unchanged = Side.objects.filter(pk=side.pk, state=Side.State.OPEN, revision=side.revision)
    state = Side.State.COMPLETE if is_whole else Side.State.INCOMPLETE
    if unchanged.update(state=state, first_frame=first, last_frame=last):
        enqueue([board])
        settle(board)


@transaction.atomic
def _end_wait(pk: int, last_scan_at: datetime) -> None:
    board = locked_board(pk)
    if board and (board.status, board.last_scan_at) == (Board.Status.RECEIVING, last_scan_at):
        board.status = Board.Status.QUEUED
        settle(board)
