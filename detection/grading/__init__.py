"""A measured board and a rule set in; a grade and its reasons out."""

from detection.grading.engine import grade
from detection.grading.loading import DEFAULT_PRESET, PRESETS, load_rules
from detection.grading.rules import RuleSet
from detection.grading.verdict import Reason, Verdict

__all__ = ["DEFAULT_PRESET", "PRESETS", "Reason", "RuleSet", "Verdict", "grade", "load_rules"]
