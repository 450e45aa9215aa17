"""A board's grade is the best one that it meets, whatever the kind of rule set."""

from detection.board import Board
from detection.grading.assessment import Assessment
from detection.grading.limit_assessment import LimitAssessment
from detection.grading.nhla.assessment import NhlaAssessment
from detection.grading.nhla.rules import NhlaRules
from detection.grading.rules import RuleSet
from detection.grading.verdict import Verdict

Rules = RuleSet | NhlaRules


def assess(board: Board, rules: Rules) -> Assessment:
    return LimitAssessment(board, rules) if rules.kind == "limits" else NhlaAssessment(board, rules)


def grade(board: Board, rules: Rules) -> Verdict:
    return assess(board, rules).verdict()


def best_grade(board: Board, rules: Rules) -> str | None:
    """The grade alone, without the cost of explaining it."""
    assessment = assess(board, rules)
    return assessment.grade_of(assessment.best_column())
