"""What every kind of rule set can be asked about a board. Grades are columns, numbered from the best."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from detection.board import Board, SideName
from detection.grading import wording
from detection.grading.rules import BaseRules
from detection.grading.verdict import Reason, Verdict


class Assessment(ABC):
    board: Board
    rules: BaseRules
    needed: list[SideName]  # the sides that the rules grade, scanned or not
    unknown_class_effect = "did not affect the grade"

    @abstractmethod
    def meets(self, column: int) -> bool: ...

    @abstractmethod
    def reasons(self, column: int) -> list[Reason]:
        """Why the board misses a grade, worst first."""

    @abstractmethod
    def not_checked(self) -> list[str]: ...

    @abstractmethod
    def limits_on_each_defect(self) -> set[str]:
        """The rules that every defect in a reason breaks by itself, rather than together with the others."""

    @abstractmethod
    def piece_starts_mm(self, length_mm: float, column: int) -> Iterator[float | None]:
        """Looks from the leading end for a piece that meets a grade: None for each miss, then where it starts."""

    @property
    def scanned(self) -> list[SideName]:
        return [name for name in self.needed if name in self.board.sides]

    def best_column(self) -> int:
        """One past the last column for a board below the lowest grade."""
        columns = range(len(self.rules.grades))
        return next((column for column in columns if self.meets(column)), len(columns))

    def grade_of(self, column: int) -> str | None:
        return self.rules.grades[column] if self.scanned and column < len(self.rules.grades) else None

    def notes(self) -> list[str]:
        return wording.side_notes(self.board, self.needed)

    def verdict(self) -> Verdict:
        board, grades, best = self.board, self.rules.grades, self.best_column()
        below_lowest = best == len(grades)
        notes = [f"There is no grade: the board is below the lowest, {grades[-1]}."] if below_lowest else []
        return Verdict(
            grade=self.grade_of(best),
            at_best=any(name not in board.sides or name in board.incomplete_sides for name in self.needed),
            below_lowest=below_lowest,
            reasons=self.reasons(best - 1) if best else [],
            not_checked=self.not_checked(),
            notes=notes
            + self.notes()
            + wording.unknown_class_notes(board, self.scanned, self.rules, self.unknown_class_effect),
        )
