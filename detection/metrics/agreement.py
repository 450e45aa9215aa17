"""How often two graders agree."""

from collections.abc import Iterable, Sequence

import numpy as np
from pydantic import BaseModel

BELOW_GRADE = ""


class Agreement(BaseModel):
    """`table` counts boards by the true grade, then by the suggested one, best first and BELOW_GRADE last."""

    grades: list[str]
    table: list[list[int]]
    boards: int
    same: int
    overgraded: int  # the suggestion was better than the truth
    undergraded: int
    kappa: float | None  # Cohen's, with linear weights; it does not exist if all boards have one grade

    @property
    def share(self) -> float:
        return self.same / self.boards


def agreement(pairs: Iterable[tuple[str, str]], grades: Sequence[str]) -> Agreement | None:
    """From each board's true and suggested grade."""
    order = [*grades, BELOW_GRADE]
    table = np.zeros((len(order), len(order)), int)
    for true, suggested in pairs:
        table[order.index(true), order.index(suggested)] += 1
    if not table.any():
        return None
    apart = np.abs(np.subtract.outer(range(len(order)), range(len(order))))
    by_chance = (apart * np.outer(table.sum(1), table.sum(0))).sum() / table.sum()
    return Agreement(
        grades=order,
        table=table.tolist(),
        boards=table.sum(),
        same=table.trace(),
        overgraded=np.tril(table, -1).sum(),
        undergraded=np.triu(table, 1).sum(),
        kappa=1 - (apart * table).sum() / by_chance if by_chance else None,
    )
