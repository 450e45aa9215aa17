from django.db import models

from webapp.analytics.models.parts import ByLot, ByReason, Key, Sums
from webapp.boards.models import NAME_LENGTH, Board


class CountedBoard(Key, ByLot, ByReason, Sums):
    """All that one board has added to the totals, so that just this is taken out again, whatever has changed since."""

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="counted")
    scanned_at = models.DateTimeField()
    hour = models.DateTimeField()
    calendar = models.CharField(max_length=12)  # the stamp of the time zone and shifts that gave its day and shift
    findings = models.TextField()  # see `totals.findings`
    lost_by_class = models.JSONField()  # in cents
    blamed_mm = models.FloatField()  # the longest defect that the reason names

    class Meta:
        indexes = (
            models.Index(fields=("day", "scanned_at", "board"), name="counted_by_time"),
            models.Index(fields=("lot_id", "day", "grade"), name="counted_by_lot_and_grade"),
        )

    def __str__(self) -> str:
        return f"Board {self.pk} as counted"


class CountedLot(models.Model):
    """How many of a lot's boards were counted under which supplier, species and calendar.

    A row that no longer fits them is work for the recount. One with no calendar stands for boards not counted at all.
    """

    pk = models.CompositePrimaryKey("lot_id", "supplier", "species", "calendar")
    lot_id = models.IntegerField()
    supplier = models.CharField(max_length=NAME_LENGTH)
    species = models.CharField(max_length=NAME_LENGTH)
    calendar = models.CharField(max_length=12)
    boards = models.IntegerField(db_default=0)

    def __str__(self) -> str:
        return f"{self.boards} boards of lot {self.lot_id}"
