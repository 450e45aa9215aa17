"""A report as a terminal shows it."""

from detection.evaluation.figures import GradeReport, Report
from detection.metrics.bootstrap import OVERALL
from detection.metrics.overlap import PROTOCOLS


def _row(name: str, *cells: float | str | None) -> str:
    shown = ("–" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells)
    return f"{name:<18}" + "".join(f"{cell:>12}" for cell in shown)


def as_text(report: Report, grades: GradeReport) -> str:
    def row(name: str, instances: int, ap50: float | None, *figures: float | None) -> str:
        interval, shapes = report.intervals.get(name, {}).get("ap50"), report.shapes[name]
        angle, size = (spread.mean if spread else None for spread in (shapes.angle_deg, shapes.size_mm))
        span = interval and "{:.2f}–{:.2f}".format(*interval)
        return _row(name or "all", instances, ap50, span, *figures, "n/a" if report.why_no_angles else angle, size)

    instances = sum(of.instances for of in report.classes.values())
    lines = [
        f"{report.images} images of {report.boards} boards, by {PROTOCOLS[report.overlap]}",
        _row("class", "instances", "AP50", "95% range", "AP50-95", "precision", "recall", "angle, °", "size, mm"),
        *(row(name, of.instances, of.ap50, of.ap50_95, of.precision, of.recall) for name, of in report.classes.items()),
        row(OVERALL, instances, report.map50, report.map50_95, report.precision, report.recall),
    ]
    if report.why_no_angles:
        lines.append(f"Angle error is not applicable: {report.why_no_angles}.")
    for truth, of in (("labels", grades.against_labels), ("human grades", grades.against_humans)):
        if of:
            kappa = "" if of.kappa is None else f", weighted kappa {of.kappa:.2f}"
            lines.append(
                f"Grades against {truth}: {of.share:.1%} of {of.boards} agree, "
                f"{of.overgraded} overgraded, {of.undergraded} undergraded{kappa}"
            )
    return "\n".join(lines)
