"""A board's grade is the best one whose every limit it meets."""

from detection.board import EDGES, FACES, Board, SideName
from detection.grading import wording
from detection.grading.rules import Criterion, RuleSet
from detection.grading.side import Side
from detection.grading.verdict import Reason, Verdict

_GROUPS = {"faces": FACES, "edges": EDGES}


def grade(board: Board, rules: RuleSet) -> Verdict:
    thickness_mm = board.thickness_mm
    relevant = [row for row in rules.criteria if thickness_mm is None or row.applies_to(thickness_mm)]
    needed: list[SideName] = []
    sides: list[Side] = []
    measurable: list[Criterion] = []
    lacks_thickness = False
    for group, names in _GROUPS.items():
        if not any(row.sides == group for row in rules.criteria):
            continue
        needed += names
        if scanned := [name for name in names if name in board.sides]:
            wanted = [row for row in relevant if row.sides == group]
            usable = [row for row in wanted if thickness_mm is not None or not row.needs_thickness]
            lacks_thickness |= len(usable) < len(wanted)
            measurable += usable
            sides += [Side(board, name, rules, usable) for name in scanned]

    columns = range(len(rules.grades))
    best = next((column for column in columns if _meets(sides, column, rules)), len(columns))
    below_lowest = best == len(columns)

    notes = wording.side_notes(board, needed)
    if below_lowest:
        notes.insert(0, f"There is no grade: the board is below the lowest, {rules.grades[-1]}.")
    if lacks_thickness:
        notes.append("The thickness is not known, so the limits that depend on it were not checked.")
    return Verdict(
        grade=rules.grades[best] if sides and not below_lowest else None,
        at_best=any(name not in board.sides or name in board.incomplete_sides for name in needed),
        below_lowest=below_lowest,
        reasons=_reasons(sides, best - 1, rules) if best else [],
        not_checked=_not_checked(board, rules, relevant, measurable),
        notes=notes + wording.unknown_class_notes(board, [side.name for side in sides], rules),
    )


def _ways_to_meet(sides: list[Side], column: int, rules: RuleSet) -> list[list[tuple[Side, int]]]:
    """Each way in which a board can earn a grade, as the column of limits that every side must then meet."""
    if rules.combine_sides == "worse_face":
        return [[(side, column) for side in sides]]
    # A scan does not say which face is the back, so it may be either, even one that was not scanned.
    lower = min(column + 1, len(rules.grades) - 1)
    return [[(side, lower if side.name == back else column) for side in sides] for back in FACES]


def _meets(sides: list[Side], column: int, rules: RuleSet) -> bool:
    return any(all(side.passes(own) for side, own in way) for way in _ways_to_meet(sides, column, rules))


def _reasons(sides: list[Side], missed: int, rules: RuleSet) -> list[Reason]:
    ways = [
        sorted((breach for side, own in way for breach in side.breaches(own)), key=lambda breach: -breach.severity)
        for way in _ways_to_meet(sides, missed, rules)
    ]
    nearest = min(ways, key=lambda breaches: [breach.severity for breach in breaches])
    return [wording.reason(breach, rules.grades[missed]) for breach in nearest]


def _not_checked(board: Board, rules: RuleSet, relevant: list[Criterion], measurable: list[Criterion]) -> list[str]:
    seen_types = {rules.classes.get(name) for name in board.checked_classes}
    checked = {row.id for row in measurable if not seen_types.isdisjoint(row.types)}
    return list(dict.fromkeys(row.label for row in relevant if row.id not in checked))
