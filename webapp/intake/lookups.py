"""The reads that every frame needs. They are written out, since the ORM takes longer to build them than to run them."""

from datetime import datetime

from django.db import connection
from django.db.models.expressions import RawSQL

from webapp.boards.models import Board, Line, Scan, Side

# A board that is still receiving past the reuse window has been waiting out an outage.
# Given a plain IS NULL, SQLite would choose the uploads' index, and read every board that a camera ever sent.
_NAMESAKES = (
    f"FROM {Board._meta.db_table} WHERE line_id = %s AND name = %s AND COALESCE(upload_id, 0) = 0 "
    f"AND (last_scan_at >= %s OR status = '{Board.Status.RECEIVING}')"
)


def _locking() -> str:
    return "FOR NO KEY UPDATE" if connection.features.has_select_for_no_key_update else ""


def locked_line(pk: int) -> Line:
    return Line.objects.raw(f"SELECT * FROM {Line._meta.db_table} WHERE id = %s {_locking()}", [pk])[0]


class Namesakes:
    """A line's boards of one name that can still take scans. The newest two are locked."""

    def __init__(self, line: Line, name: str, since: datetime) -> None:
        self._values = [line.pk, name, connection.ops.adapt_datetimefield_value(since)]
        self.latest = list(
            Board.objects.raw(f"SELECT * {_NAMESAKES} ORDER BY id DESC LIMIT 2 {_locking()}", self._values)
        )

    def holding(self, side_name: str, scan: Scan) -> Board | None:
        same = {"sides__name": side_name, "sides__scans__frame": scan.frame, "sides__scans__sha256": scan.sha256}
        return (
            Board.objects.filter(pk__in=RawSQL(f"SELECT id {_NAMESAKES}", self._values), **same).order_by("pk").last()
        )


def side_of(board: Board, name: str) -> Side | None:
    sides = Side.objects.raw(f"SELECT * FROM {Side._meta.db_table} WHERE board_id = %s AND name = %s", [board.pk, name])
    return next(iter(sides), None)


def digests_by_frame(side: Side) -> dict[int, str]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT frame, sha256 FROM {Scan._meta.db_table} WHERE side_id = %s", [side.pk])
        return dict(cursor.fetchall())
