"""Which boards a what-if or a repair list covers."""

from collections.abc import Iterator

import numpy as np
from django.db.models import QuerySet
from django.http import QueryDict
from numpy.typing import NDArray

from webapp.boards.filters import BoardFilter
from webapp.boards.models import HAS_RESULT, Board
from webapp.grades.models import RuleSetVersion

CHUNK = 500  # boards


def graded() -> QuerySet[Board]:
    return Board.objects.filter(HAS_RESULT)


def graded_boards(filters: QueryDict) -> BoardFilter:
    return BoardFilter(filters, graded())


def pks_of(boards: QuerySet[Board]) -> NDArray[np.int64]:
    """Read once, so that the boards stay the same however long the work takes."""
    return np.sort(np.fromiter(boards.order_by().values_list("pk", flat=True).iterator(10_000), np.int64))


def in_chunks(pks: NDArray[np.int64]) -> Iterator[list[int]]:
    return (pks[first : first + CHUNK].tolist() for first in range(0, len(pks), CHUNK))


def as_query(chosen: BoardFilter) -> str:
    query = QueryDict(mutable=True)
    query.update({name: chosen.data[name] for name in chosen.form.fields if chosen.data.get(name)})
    return query.urlencode()


def in_words(chosen: BoardFilter) -> str:
    """Of valid filters, with those that only links set."""
    form = chosen.form
    values = form.chosen | {"rules": RuleSetVersion.objects.filter(pk=form.chosen.get("rules", 0)).first()}
    hidden = [f"{field.label} {values[field.name]}" for field in form.hidden_fields() if values.get(field.name)]
    return ", ".join(filter(None, [form.in_words(), *hidden])) or "All boards"
