"""Which defects, how often, how large, which way they run and where they lie."""

from dataclasses import replace
from typing import Any

from detection.classes import describe
from detection.derived import DERIVED_CLASSES, EDGE_WITHIN_MM, SMALL_UP_TO_MM
from webapp.analytics import bins
from webapp.analytics.figures.rates import Rate, class_rates, merged
from webapp.analytics.figures.table import COUNT, NOT_MEASURED, PERCENT, Column, Row, Table, ratio
from webapp.analytics.figures.view import View, once
from webapp.analytics.models import BIN_TABLES
from webapp.analytics.totals.reading import Amounts, total
from webapp.registry.versions import detected_classes
from webapp.units import Units

LANES = ("first third across", "middle third across", "last third across")


def named(defect_class: str) -> Row:
    kind = describe(defect_class)
    return {"class": defect_class, "defect": kind.title, "colour": kind.colour}


@once
def _by_step(view: View) -> dict[str, dict[tuple[Any, ...], Rate]]:
    return class_rates(view.scope, view.measured, [view.step], ["length_mm", "area_mm2"], ["defects"])


@once
def classes(view: View) -> Table:
    """Commonest first."""
    rows: list[Row] = []
    for name, steps in _by_step(view).items():
        searched, found = merged(steps)
        rows.append(
            named(name)
            | {
                "share": found["boards"] / searched["boards"],
                "boards": found["boards"],
                "searched": searched["boards"],
                "defects": found["defects"],
                "per_length": ratio(found["defects"], searched["length_mm"]),
                "per_area": ratio(found["defects"], searched["area_mm2"]),
                "link": view.link(**view.having(name)),
            }
        )
    rows.sort(key=lambda row: (-row["share"], row["class"]))
    asked = {view.scope.defect} if view.scope.defect else set(detected_classes())
    columns = [
        Column("defect", "Defect"),
        Column("share", "Boards affected", PERCENT, missing=NOT_MEASURED),
        Column("boards", "Boards", COUNT),
        Column("searched", "Out of", COUNT, minor=True),
        Column("defects", "Found", COUNT, minor=True),
        Column("per_length", "Found", view.units.run.per, minor=True),
        Column("per_area", "Found", view.units.area.per, minor=True),
    ]
    unmeasured = [named(name) for name in sorted(asked - set(_by_step(view)))]
    notes = ["“Not measured”: the model that inspected these boards is not proven to find it."] * bool(unmeasured)
    if any(row["class"] in DERIVED_CLASSES for row in rows):
        notes.append(
            f"Edge knots (within {view.units.size.text(EDGE_WITHIN_MM)} of a face’s margin) and small knots "
            f"({view.units.size.text(SMALL_UP_TO_MM)} or less) also count in their own class."
        )
    return Table("Defects by class", columns, rows + unmeasured, " ".join(notes), bar="share")


def trend(view: View) -> Table:
    rows = []
    for name in (row["class"] for row in classes(view).rows):
        about, having = named(name), view.having(name)
        for (start,), (searched, found) in sorted(_by_step(view).get(name, {}).items()):
            counts = {"boards": found["boards"], "searched": searched["boards"]}
            share, link = found["boards"] / searched["boards"], view.link(**having, **view.at(start))
            rows.append(about | counts | {"start": start, "share": share, "link": link})
    columns = [
        Column("start", view.step.capitalize()),
        Column("defect", "Defect"),
        Column("share", "Boards affected", PERCENT),
        Column("boards", "Boards", COUNT),
        Column("searched", "Out of", COUNT),
    ]
    return Table(f"Boards with each defect, each {view.step}", columns, rows)


def class_in_focus(view: View) -> str:
    """The filter's, or else the commonest."""
    return view.scope.defect or next((row["class"] for row in classes(view).rows), "")


@once
def _in_bins(view: View) -> Amounts:
    columns = [f"{bin}_{counted}" for bin in bins.BINS for counted in ("defects", "boards")]
    return total(replace(view.scope, defect=class_in_focus(view)), columns, BIN_TABLES)


def bin_label(bin: str, units: Units) -> str:
    number = int(bin[1:])
    if bin in bins.SIZES:
        edges = [units.size.number(mm) for mm in (0, *bins.SIZE_EDGES_MM)]
        span = f"{edges[number]}+" if bin == bins.SIZES[-1] else f"{edges[number]}–{edges[number + 1]}"
        return f"{span} {units.size.symbol}"
    if bin in bins.ANGLES:
        return "round" if bin == bins.ROUND else f"{number * bins.ANGLE_STEP_DEG}–{(number + 1) * bins.ANGLE_STEP_DEG}°"
    lane, along = divmod(number, bins.ALONG)
    return f"part {along + 1} of {bins.ALONG} from the leading end, {LANES[lane]}"


def _distribution(view: View, names: list[str], title: str, heading: str, note: str) -> Table:
    name, sums = class_in_focus(view), _in_bins(view)
    everything = sum(sums[f"{bin}_defects"] for bin in names)
    rows = [
        named(name)
        | {
            "bin": bin_label(bin, view.units),
            "defects": sums[f"{bin}_defects"],
            "share": sums[f"{bin}_defects"] / everything,
            "boards": sums[f"{bin}_boards"],
            "link": view.link(defect=name, bin=bin),
        }
        for bin in (names if everything else [])
    ]
    columns = [
        Column("defect", "Defect"),
        Column("bin", heading),
        Column("defects", "Found", COUNT),
        Column("share", "Share", PERCENT),
        Column("boards", "On boards", COUNT),
    ]
    return Table(f"{named(name)['defect']}: {title}", columns, rows, note)


def sizes(view: View) -> Table:
    return _distribution(view, bins.SIZES, "size", "Size", "The length of the defect’s long side.")


def directions(view: View) -> Table:
    return _distribution(view, bins.ANGLES, "direction", "Angle", "0° runs along the board, and 90° across it.")


def positions(view: View) -> Table:
    note = "Where its centre lies, on either face. The leading end is on the left."
    return _distribution(view, bins.PLACES, "where on the board", "Place", note)
