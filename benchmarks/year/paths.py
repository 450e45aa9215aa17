"""The pages that are timed. Periods lie either side of each change in how the totals are read."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.utils import timezone

from webapp.analytics import bins
from webapp.analytics.models import BIN_TABLES, REASON_TABLES, CountedBoard
from webapp.analytics.totals.reading import Scope, add_up, total
from webapp.boards.models import Lot

_DASHBOARDS = ("/", "/defects/", "/costs/", "/sources/", "/changes/", "/trust/")


def _paths(pages: tuple[str, ...], queries: list[dict[str, Any]]) -> list[str]:
    return [f"{page}?{urlencode(query)}".removesuffix("?") for page in pages for query in queries]


def _latest() -> CountedBoard:
    return CountedBoard.objects.latest("pk")


def summary_paths() -> list[str]:
    board, today = _latest(), timezone.localdate()
    narrow = {"line": board.line_id, "shift": board.shift_id, "supplier": board.supplier, "species": board.species}
    queries: list[dict[str, Any]] = [
        {},
        {"from": today - timedelta(days=1), "to": today},
        {"period": 90},
        {"period": 365},
        {"period": 90, "supplier": board.supplier},
        {"period": 365, "defect": "dead_knot"},
        {"period": 365, "grade": "2", **narrow},
        {"period": "", "lot": Lot.objects.get(pk=board.lot_id).name},
    ]
    return [
        *_paths(_DASHBOARDS, queries),
        *_paths(("/now/",), [{}, {"line": board.line_id, "wall": 1}]),
        *_paths(("/tables/suppliers.xlsx", "/tables/class-trend.csv"), [{"period": 365}]),
        f"/lots/{board.lot_id}/report/",
    ]


def list_paths() -> list[str]:
    """With the rarest reason and position, whose boards lie furthest apart, and with a name that no board has."""
    board, pages = _latest(), total(Scope(), [])["boards"] // 50
    reasons = add_up(Scope(), ["reason"], [], REASON_TABLES)
    places = total(Scope(defect="crack"), [f"{place}_boards" for place in bins.PLACES], BIN_TABLES)
    rarest = min(bins.PLACES, key=lambda place: places[f"{place}_boards"] or board.pk)
    hour = {"since": board.hour.isoformat(), "until": (board.hour + timedelta(hours=1)).isoformat()}
    queries: list[dict[str, Any]] = [
        {},
        {"page": pages // 2},
        {"page": pages},
        {"defect": "dead_knot", "page": pages // 4},
        {"supplier": board.supplier, "grade": "2", "page": pages // 200 + 1},
        {"lot": Lot.objects.get(pk=board.lot_id).name},
        {"reason": min(reasons, key=lambda key: reasons[key]["boards"])[0]},
        {"defect": "crack", "bin": rarest, "supplier": board.supplier, "shift": board.shift_id},
        {"grade": board.grade, **hour},
        *({"show": state} for state in ("borderline", "reviewed", "failed", "off_size")),
        {"name": f"B{board.pk // 2}"},
        {"name": "no such board"},
    ]
    return _paths(("/boards/",), queries)
