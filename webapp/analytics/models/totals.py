"""The totals. Tables of one kind hold the same sums under coarser or finer keys, and a page reads the coarsest it can.

The row with no `defect_class` counts every board. A class's row counts the boards that have it; its `defects`,
`losing` and `lost_cents` are that class's own.
"""

from typing import ClassVar, Literal

from django.db import models

from webapp.analytics.models.parts import Bins, ByLot, ByReason, BySupplier, Key, Sums

Span = Literal["hour", "day", "month"]


def _key(*more: str) -> models.CompositePrimaryKey:
    return models.CompositePrimaryKey("defect_class", *(field.name for field in Key._meta.fields), *more)


def _by_source(table: str) -> list[models.Index]:
    return [
        models.Index(fields=("lot_id",), name=f"{table}_by_lot"),
        models.Index(fields=("supplier", "defect_class", "day"), name=f"{table}_by_supplier"),
    ]


class Totals(Key):
    span: ClassVar[Span] = "day"
    objects: ClassVar[models.Manager["Totals"]]

    defect_class = models.CharField(max_length=100)
    boards = models.IntegerField(db_default=0)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.boards} boards in one {self.span}"


class MonthSums(Totals, Sums):
    span = "month"
    pk = _key()


class MonthSupplierSums(Totals, BySupplier, Sums):
    span = "month"
    pk = _key("supplier")


class DaySums(Totals, Sums):
    pk = _key()


class DayLotSums(Totals, ByLot, Sums):
    pk = _key("supplier", "lot_id")

    class Meta:
        indexes = _by_source("sums")


class HourLotSums(Totals, ByLot, Sums):
    span = "hour"
    pk = _key("supplier", "lot_id", "hour")
    hour = models.DateTimeField()  # a shift that begins or ends inside an hour cuts it in two

    class Meta:
        indexes = (models.Index(fields=("lot_id",), name="hours_by_lot"),)


class MonthSupplierBins(Totals, BySupplier, Bins):
    span = "month"
    pk = _key("supplier")


class DayLotBins(Totals, ByLot, Bins):
    pk = _key("supplier", "lot_id")

    class Meta:
        indexes = _by_source("bins")


class MonthSupplierReasons(Totals, BySupplier, ByReason):
    span = "month"
    pk = _key("supplier", "reason")


class DayLotReasons(Totals, ByLot, ByReason):
    pk = _key("supplier", "lot_id", "reason")

    class Meta:
        indexes = _by_source("reasons")


# Coarsest first.
SUM_TABLES: tuple[type[Totals], ...] = (MonthSums, MonthSupplierSums, DaySums, DayLotSums, HourLotSums)
BIN_TABLES: tuple[type[Totals], ...] = (MonthSupplierBins, DayLotBins)  # these have only the classes' rows
REASON_TABLES: tuple[type[Totals], ...] = (MonthSupplierReasons, DayLotReasons)  # a class's row: the reason names it
