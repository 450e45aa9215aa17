"""The reads that every frame needs."""

from datetime import datetime

from django.db import connection
from django.db.models.expressions import RawSQL

from webapp import rows
from webapp.boards.models import Board, Line, Scan, Side

# A board that is still receiving past the reuse window has been waiting out an outage.
# Given a plain IS NULL, SQLite would choose the uploads' index, and read every board that a camera ever sent.
_NAMESAKES = (
    "line_id = %s AND name = %s AND COALESCE(upload_id, 0) = 0 "
    f"AND (last_scan_at >= %s OR status = '{Board.Status.RECEIVING}')"
)


def locked_line(pk: int) -> Line:
    return rows.select(Line, "id = %s", [pk], lock=True)[0]


class Namesakes:
    """A line's boards of one name that can still take scans. The newest two are locked."""

    def __init__(self, line: Line, name: str, since: datetime) -> None:
        self._values = [line.pk, name, connection.ops.adapt_datetimefield_value(since)]
        self.latest = rows.select(Board, f"{_NAMESAKES} ORDER BY id DESC LIMIT 2", self._values, lock=True)

    def holding(self, side_name: str, scan: Scan) -> Board | None:
        same = {"sides__name": side_name, "sides__scans__frame": scan.frame, "sides__scans__sha256": scan.sha256}
        every = RawSQL(f"SELECT id FROM {Board._meta.db_table} WHERE {_NAMESAKES}", self._values)
        return Board.objects.filter(pk__in=every, **same).order_by("pk").last()


def side_of(board: Board, name: str) -> Side | None:
    return next(iter(rows.select(Side, "board_id = %s AND name = %s", [board.pk, name])), None)


def digests_by_frame(side: Side) -> dict[int, str]:
    return dict(rows.run(f"SELECT frame, sha256 FROM {Scan._meta.db_table} WHERE side_id = %s", [side.pk]))
