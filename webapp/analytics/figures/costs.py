"""Why boards miss a better grade, and what that costs."""

from detection.classes import CATALOGUE
from webapp.analytics.figures.defects import named
from webapp.analytics.figures.grades import grades_among
from webapp.analytics.figures.summary import sums
from webapp.analytics.figures.table import COUNT, PERCENT, Column, Table
from webapp.analytics.figures.view import View
from webapp.analytics.models import REASON_TABLES
from webapp.analytics.totals.reading import add_up
from webapp.registry.versions import detected_classes


def reasons(view: View) -> Table:
    counts = {reason: found["boards"] for (reason,), found in add_up(view.scope, ["reason"], [], REASON_TABLES).items()}
    everything, so_far, rows = sum(counts.values()), 0, []
    for reason, boards in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        so_far += boards
        shares = {"share": boards / everything, "running_share": so_far / everything}
        rows.append({"reason": reason, "boards": boards, "link": view.link(reason=reason)} | shares)
    columns = [
        Column("reason", "Main reason"),
        Column("share", "Share", PERCENT),
        Column("boards", "Boards", COUNT),
        Column("running_share", "Running total", PERCENT, minor=True),
    ]
    note = "Each board below the top grade counts once, under the limit that it breaks by most."
    return Table("Why boards are downgraded", columns, rows, note, bar="share")


def losses(view: View) -> Table:
    names = [view.scope.defect] if view.scope.defect else sorted({*CATALOGUE, *detected_classes()})
    groups = add_up(view.scope, ["defect_class"], ["losing", "lost_cents"], classes=names)
    everything = sum(found["lost_cents"] for found in groups.values())
    rows = [
        named(name)
        | {
            "lost": found["lost_cents"],
            "share": found["lost_cents"] / everything if everything else None,
            "boards": found["losing"],
            "link": view.link(defect=name, show="losing"),
        }
        for (name,), found in sorted(groups.items(), key=lambda item: -item[1]["lost_cents"])
        if found["losing"]
    ]
    columns = [
        Column("defect", "Defect"),
        Column("lost", "Lost", view.units.money),
        Column("share", "Share", PERCENT, minor=True),
        Column("boards", "Boards", COUNT),
    ]
    note = f"Against the same boards free of defects, over the {sums(view)['priced']:,} that have a price."
    return Table("Value lost to each defect", columns, rows, note, bar="lost")


def trimming(view: View) -> Table:
    groups = add_up(view.scope.where(incomplete=False), ["rule_set_id", "grade"], ["priced", "trimmable", "trim_cents"])
    rows = [
        {
            "grade": grade.label,
            "gain": groups[key]["trim_cents"],
            "boards": groups[key]["trimmable"],
            "priced": groups[key]["priced"],
            "colour": grade.shade.fill,
            "link": view.link(**grade.filters | {"show": "trimmable"}),
        }
        for key, grade in grades_among(set(groups)).items()
        if key in groups and groups[key]["trimmable"]
    ]
    columns = [
        Column("grade", "Grade now"),
        Column("gain", "Gain", view.units.money),
        Column("boards", "Boards", COUNT),
        Column("priced", "Out of", COUNT, minor=True),
    ]
    note = "If each board were cut to the sold length that pays best."
    return Table("What trimming would recover", columns, rows, note, bar="gain")
