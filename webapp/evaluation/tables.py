"""An evaluation's figures as the rows of its page. Each count comes with the link to what is behind it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from detection.classes import in_usual_order
from detection.evaluation.figures import GradeReport, Report
from detection.metrics.agreement import Agreement
from detection.metrics.bootstrap import OVERALL
from detection.metrics.outcomes import BACKGROUND, SIZE_BINS_MM
from webapp.evaluation.evaluations import difference
from webapp.evaluation.models import Evaluation

Row = dict[str, Any]
SIZE_LABELS = [*(f"{low}–{high}" for low, high in pairwise(SIZE_BINS_MM)), f"{SIZE_BINS_MM[-1]} and over"]
NOTHING = "-"  # the background or no grade, in a URL


@dataclass(frozen=True)
class Shown:
    """One evaluation under one protocol."""

    evaluation: Evaluation
    report: Report

    @property
    def classes(self) -> list[str]:
        return in_usual_order(self.report.classes)

    def link(self, **filters: Any) -> str:
        query = {name: value for name, value in filters.items() if value != OVERALL} | {"overlap": self.report.overlap}
        return f"{reverse('gallery', args=[self.evaluation.pk])}?{urlencode(query)}"

    def scores(self, beside: "Shown | None") -> list[Row]:
        report, rows = self.report, []
        for name in [*self.classes, OVERALL]:
            overall: Row = {"ap50": report.map50, "ap50_95": report.map50_95, "precision": report.precision}
            overall |= {"recall": report.recall, "instances": sum(of.instances for of in report.classes.values())}
            of = report.classes[name].model_dump() if name else overall
            mistakes = self.link(show="mistakes", about=name)
            links = {"precision": self.link(show="false", found=name), "recall": self.link(show="missed", label=name)}
            cells = [
                {
                    "value": of[key],
                    "interval": report.intervals.get(name, {}).get(key),
                    "link": links.get(key, mistakes),
                }
                for key in ("precision", "recall", "ap50", "ap50_95")
            ]
            row = {
                "name": name,
                "instances": of["instances"],
                "link": self.link(show="labels", label=name),
                "cells": cells,
            }
            if beside and (not name or name in beside.report.classes):
                change = difference(report, beside.report, name)
                row |= {"other": of["ap50"] - change.value, "change": change}
                row["other_link"] = beside.link(show="mistakes", about=name)
            rows.append(row)
        return rows

    def shapes(self, beside: "Shown | None") -> list[Row]:
        def cell(shown: Shown, name: str) -> Row:
            links = {show: shown.link(show=show, label=name) for show in ("angles", "round", "sizes")}
            return {"of": shown.report.shapes.get(name), "why_not": shown.report.why_no_angles, **links}

        both = [self, beside] if beside else [self]
        return [{"name": name, "models": [cell(one, name) for one in both]} for name in [*self.classes, OVERALL]]

    def confusion(self) -> Row:
        table = self.report.confusion
        names = [
            *in_usual_order({*table, *(name for row in table.values() for name in row)} - {BACKGROUND}),
            BACKGROUND,
        ]
        rows = []
        for label in (name for name in names if name in table):
            counts = [table[label].get(found, 0) for found in names]
            cells = [
                _cell(count, sum(counts), found == label, self.link(label=label or NOTHING, found=found or NOTHING))
                for found, count in zip(names, counts, strict=True)
            ]
            rows.append({"name": label, "cells": cells})
        return {"columns": names, "rows": rows}

    def sizes(self) -> list[Row]:
        def cell(name: str, at: int, found: int, labelled: int) -> Row:
            link = self.link(show="missed", label=name, size=at)
            return {"labelled": labelled, "share": found / labelled if labelled else None, "link": link}

        bins = self.report.recall_by_size
        return [
            {"name": name, "cells": [cell(name, at, *n) for at, n in enumerate(bins[name])]} for name in self.classes
        ]

    def sliders(self) -> list[Row]:
        thresholds = self.evaluation.version.card["thresholds"]
        return [{"name": name, "threshold": thresholds[name]} for name in self.classes if name in thresholds]

    def grades(self) -> list[Row]:
        report = GradeReport.model_validate(self.evaluation.grades)
        truths = {"labelled": ("the labels", report.against_labels), "human": ("human grades", report.against_humans)}
        return [{"title": title, **self._agreement(truth, of)} for truth, (title, of) in truths.items() if of]

    def _agreement(self, truth: str, of: Agreement) -> Row:
        def link(**filters: str) -> str:
            return f"{reverse('graded-boards', args=[self.evaluation.pk])}?{urlencode({'truth': truth} | filters)}"

        used = [
            at for at in range(len(of.grades)) if of.grades[at] or any(of.table[at]) or any(r[at] for r in of.table)
        ]
        names = [name or NOTHING for name in of.grades]
        rows = [
            {
                "name": of.grades[true],
                "cells": [
                    _cell(
                        of.table[true][at], sum(of.table[true]), at == true, link(true=names[true], detected=names[at])
                    )
                    for at in used
                ],
            }
            for true in used
        ]
        links = {show: link(show=show) for show in ("same", "over", "under")}
        return {"of": of, "columns": [of.grades[at] for at in used], "rows": rows, "links": links}


def _cell(count: int, of: int, right: bool, link: str) -> Row:
    """Shaded by its share of its row."""
    colour = "31 92 77" if right else "213 94 0"
    return {"count": count, "link": link, "fill": f"rgb({colour} / {0.08 + 0.35 * count / of:.2f})" if count else ""}
