"""A measured board and a rule set in; a grade, its reasons, how sure it is and what it is worth out."""

from detection.grading.appraisal import Appraisal, appraise
from detection.grading.borderline import Doubt, doubts
from detection.grading.engine import Rules, best_grade, grade
from detection.grading.loading import (
    DEFAULT_PRESET,
    MAX_FILE_BYTES,
    PRESETS,
    dump_rules,
    load_prices,
    load_rules,
    parse_rules,
    read_rules,
)
from detection.grading.prices import Price, PriceList, board_value
from detection.grading.rules import RuleSet
from detection.grading.table import edited, options_of, table_columns, table_of, type_choices
from detection.grading.table_parts import Option, Row, TableError
from detection.grading.trim import Piece, Trim
from detection.grading.verdict import Cutting, Reason, Verdict

__all__ = [
    "DEFAULT_PRESET",
    "MAX_FILE_BYTES",
    "PRESETS",
    "Appraisal",
    "Cutting",
    "Doubt",
    "Option",
    "Piece",
    "Price",
    "PriceList",
    "Reason",
    "Row",
    "RuleSet",
    "Rules",
    "TableError",
    "Trim",
    "Verdict",
    "appraise",
    "best_grade",
    "board_value",
    "doubts",
    "dump_rules",
    "edited",
    "grade",
    "load_prices",
    "load_rules",
    "options_of",
    "parse_rules",
    "read_rules",
    "table_columns",
    "table_of",
    "type_choices",
]
