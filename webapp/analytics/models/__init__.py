from webapp.analytics.models.counted import CountedBoard, CountedLot
from webapp.analytics.models.shift import Shift, ShiftReport
from webapp.analytics.models.token import ReadToken
from webapp.analytics.models.totals import BIN_TABLES, REASON_TABLES, SUM_TABLES, Totals

__all__ = [
    "BIN_TABLES",
    "REASON_TABLES",
    "SUM_TABLES",
    "CountedBoard",
    "CountedLot",
    "ReadToken",
    "Shift",
    "ShiftReport",
    "Totals",
]
