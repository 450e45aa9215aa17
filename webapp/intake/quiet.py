"""Closes sides whose frames have stopped coming. Time when the site could not receive them does not count."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from webapp.boards.models import Line, Side
from webapp.intake.jobs import enqueue, locked_board, settle
from webapp.intake.models import Uptime

HEARTBEAT_SECONDS = 2
_OUTAGE = timedelta(seconds=4 * HEARTBEAT_SECONDS)


def record_uptime(restarted: bool = False) -> None:
    """The receiving process calls this every few seconds. A gap between calls was an outage."""
    now = timezone.now()
    if restarted or not Uptime.objects.filter(until__gte=now - _OUTAGE).update(until=now):
        Uptime.objects.update_or_create(pk=1, defaults={"since": now, "until": now})


def close_quiet_sides() -> None:
    uptime = Uptime.objects.first()
    if uptime is None:
        return
    for line in Line.objects.all():
        cutoff = uptime.until - timedelta(seconds=line.quiet_seconds)
        if cutoff < uptime.since:
            continue
        quiet = Side.objects.filter(state=Side.State.OPEN, last_scan_at__lte=cutoff, board__line=line)
        for side_id, board_id in quiet.values_list("pk", "board_id"):
            with transaction.atomic():
                board = locked_board(board_id)
                if board and quiet.filter(pk=side_id).update(state=Side.State.INCOMPLETE):
                    enqueue([board])
                    settle(board)
