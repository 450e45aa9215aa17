"""What a board is worth, what would raise that, and which defects cost what."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import cast

from pydantic import BaseModel

from detection.board import Board, SideName
from detection.geometry import Defects
from detection.grading.engine import Rules, assess
from detection.grading.prices import PriceList, Tariff, tariff_for
from detection.grading.trim import Trim, best_trim
from detection.grading.verdict import Reason, Verdict


class Appraisal(BaseModel, frozen=True):
    value: float
    trim: Trim | None
    lost_by_class: dict[str, float]  # adds up to the value of the same board clear, less `value`


def appraise(board: Board, rules: Rules, prices: PriceList, verdict: Verdict) -> Appraisal | None:
    tariff = tariff_for(board, prices)
    if tariff is None or (verdict.grade is None and not verdict.below_lowest):
        return None
    if (value := tariff.value(verdict.grade, board.length_mm)) is None:
        return None
    return Appraisal(
        value=value,
        trim=best_trim(board, rules, prices, tariff, verdict.grade, value),
        lost_by_class=_lost_by_class(board, rules, tariff, verdict.grade),
    )


def _lost_by_class(board: Board, rules: Rules, tariff: Tariff, grade: str | None) -> dict[str, float]:
    """Each step down in price is shared by the classes that keep the board from the grade above the step."""
    grades = [*rules.grades, None]
    clear = replace(board, sides=dict.fromkeys(board.sides, Defects.of()))
    columns = range(assess(clear, rules).best_column(), grades.index(grade) + 1)
    values = [(column, tariff.value(grades[column], board.length_mm)) for column in columns]
    assessment = assess(board, rules)
    lost: dict[str, float] = {}
    blame: dict[str, float] = {}
    for (column, above), (_, below) in pairwise((column, value) for column, value in values if value is not None):
        blame = _blame(board, assessment.reasons(column), assessment.limits_on_each_defect()) or blame
        for name, weight in blame.items():
            lost[name] = lost.get(name, 0) + (above - below) * weight / sum(blame.values())
    return {name: value for name, value in sorted(lost.items(), key=lambda item: -item[1]) if value}


def _blame(board: Board, reasons: list[Reason], alone: set[str]) -> dict[str, float]:
    """1 for a class that breaks a limit alone. Classes that break one together weigh by their share of its defects."""
    weights: dict[str, float] = {}
    for reason in reasons:
        names = Counter(board.sides[cast(SideName, reason.side)].classes[reason.defects].tolist())
        for name, count in names.items():
            weights[name] = max(weights.get(name, 0), 1 if reason.rule in alone else count / names.total())
    return weights
