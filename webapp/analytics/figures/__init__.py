"""Every figure of the dashboards, as tables that a page, a chart, a spreadsheet and the API all read."""

from collections.abc import Callable

from webapp.analytics.figures import changes, costs, defects, grades, sources, summary
from webapp.analytics.figures.table import Table
from webapp.analytics.figures.view import View

TABLES: dict[str, Callable[[View], Table]] = {
    "summary": summary.summary,
    "shifts-compared": summary.shifts_compared,
    "shift-hours": summary.shift_hours,
    "states": summary.states,
    "grades": grades.mix,
    "grade-trend": grades.trend,
    "classes": defects.classes,
    "class-trend": defects.trend,
    "sizes": defects.sizes,
    "directions": defects.directions,
    "positions": defects.positions,
    "reasons": costs.reasons,
    "losses": costs.losses,
    "trimming": costs.trimming,
    "suppliers": sources.suppliers,
    "lots": sources.lots,
    "species": sources.species,
    "lines": sources.lines,
    "shifts": sources.shifts,
    "control": changes.control,
    "control-points": changes.points,
    "model-and-rule-changes": changes.marks,
}
