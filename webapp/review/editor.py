"""What the editor on a board's page is given, and what it sends back."""

from typing import Annotated, Any

import numpy as np
from django.urls import reverse
from pydantic import BaseModel, Field, ValidationError

from detection.board import MAX_DEFECTS_PER_SIDE, SideName
from detection.classes import CATALOGUE, describe
from detection.errors import InputError, explain
from detection.geometry import Defects
from detection.imaging.picture import is_flipped
from webapp.boards.models import Board
from webapp.review.corrections import stored_defects

_Point = tuple[Annotated[float, Field(ge=-1e5, le=1e5)], Annotated[float, Field(ge=-1e5, le=1e5)]]
_SQUARE_WITHIN_MM = 0.1


class _Box(BaseModel):
    defect_class: str
    corners_mm: tuple[_Point, _Point, _Point, _Point]


class _Edit(BaseModel):
    version: int
    sides: dict[SideName, Annotated[list[_Box], Field(max_length=MAX_DEFECTS_PER_SIDE)]]


def class_choices(board: Board) -> list[str]:
    """The model's own first, since they get the number keys. The rest can teach a later model a new class."""
    assert board.model_version and board.rule_set
    known = (board.model_version.card["classes"], board.defect_counts, CATALOGUE, board.rule_set.rules.classes)
    return list(dict.fromkeys(name for names in known for name in names))


def editor_data(board: Board) -> dict[str, Any]:
    sides = [side for side in board.sides.all() if side.layout and side.scale]
    return {
        "url": reverse("correct", args=[board.pk]),
        "version": board.result_version,
        "classes": [
            {"id": name, "label": describe(name).label, "colour": describe(name).colour}
            for name in class_choices(board)
        ],
        "sides": {
            side.name: {"flipped": bool(side.scale and is_flipped(side.scale)), "defects": stored_defects(side)}
            for side in sides
        },
    }


def read_edit(body: bytes, board: Board) -> tuple[int, dict[SideName, Defects]]:
    """The version of the board that was edited, and each side's defects. A person has seen them, so they are sure."""
    try:
        edit = _Edit.model_validate_json(body)
    except ValidationError as error:
        raise InputError(explain(error)) from error
    sides = {
        side: Defects.of([box.defect_class for box in boxes], [box.corners_mm for box in boxes])
        for side, boxes in edit.sides.items()
    }
    every = Defects.joined(list(sides.values()))
    if unknown := set(every.classes.tolist()) - set(class_choices(board)):
        raise InputError(f"There is no class {min(unknown)[:100]}.")
    # A rectangle's diagonals are equally long and halve each other.
    first, second = every.corners_mm[:, 0::2], every.corners_mm[:, 1::2]
    lengths_mm = [np.hypot(*np.diff(ends, axis=1)[:, 0].T) for ends in (first, second)]
    if np.abs(np.r_[np.subtract(*lengths_mm), (first - second).mean(1).ravel()]).max(initial=0) > _SQUARE_WITHIN_MM:
        raise InputError("Every box must be a rectangle.")
    return edit.version, sides
