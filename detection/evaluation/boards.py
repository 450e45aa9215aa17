"""Puts labelled images together as boards, by their names, and grades each from its detections and from its labels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from detection.board import Board, SideName
from detection.evaluation.figures import GradeReport
from detection.evaluation.observe import Observation
from detection.geometry import Defects
from detection.grading import Rules, grade
from detection.grouping import Boards, board_name, group
from detection.imaging.layout import Layout
from detection.inference.link import link_pieces
from detection.metrics.agreement import BELOW_GRADE, agreement
from detection.metrics.overlap import Rows
from detection.model_file import Card
from detection.sides import InspectedSide, assemble


@dataclass(frozen=True)
class BoardGrades:
    name: str
    images: list[int]
    detected: str
    labelled: str
    human: str | None
    detected_reason: str
    labelled_reason: str


def group_images(paths: Sequence[PurePath]) -> Boards[int]:
    return group([(path, at) for at, path in enumerate(paths)], "names")


def _images(frames: Mapping[int, int | None]) -> list[int]:
    return [at for _, at in sorted(frames.items()) if at is not None]


def board_of_image(boards: Boards[int], images: int) -> Rows:
    owners = np.zeros(images, np.intp)
    for number, sides in enumerate(boards.values()):
        owners[[at for frames in sides.values() for at in _images(frames)]] = number
    return owners


def _side(frames: list[Observation], defects: list[Defects]) -> InspectedSide:
    starts_mm = np.cumsum([0, *(frame.length_mm for frame in frames)])
    shifts = [np.array([start_mm, -frame.wood_mm[0]]) for start_mm, frame in zip(starts_mm, frames, strict=False)]
    moved = [part.moved(part.corners_mm + shift) for part, shift in zip(defects, shifts, strict=True)]
    width_mm = float(np.median([np.ptp(frame.wood_mm) for frame in frames]))
    layout = Layout(length_mm=starts_mm[-1], width_mm=width_mm, complete=True, stretches=[])
    return InspectedSide(layout, link_pieces(Defects.joined(moved)))


def _both_ways(name: str, sides: Mapping[SideName, list[Observation]], card: Card) -> tuple[Board, Board]:
    def sure(found: Defects) -> Defects:
        return found[found.are_sure(card.thresholds)]

    detected = {side: _side(frames, [sure(one.found) for one in frames]) for side, frames in sides.items()}
    labelled = {side: _side(frames, [one.labels for one in frames]) for side, frames in sides.items()}
    return assemble(name, detected, card.checked_classes), assemble(name, labelled, card.checked_classes)


def _plain_grade(text: str) -> str:
    return re.sub(r"^(grade|class)\s*", "", text.strip().casefold())


def grade_boards(
    seen: Sequence[Observation], boards: Boards[int], card: Card, rules: Rules, human_grades: Mapping[str, str]
) -> tuple[GradeReport, list[BoardGrades]]:
    """A human grade may be listed under the board's name or under the file name of one of its images."""
    spelt = {_plain_grade(name): name for name in rules.grades}
    spelt = dict.fromkeys(("below grade", "reject", f"below {rules.grades[-1].casefold()}"), BELOW_GRADE) | spelt
    listed = {name.casefold(): name for name, text in human_grades.items() if _plain_grade(text) in spelt}
    graded, used = [], set()
    for key, sides in boards.items():
        name, rows = board_name(key, "board"), {side: _images(frames) for side, frames in sides.items()}
        both = _both_ways(name, {side: [seen[at] for at in frames] for side, frames in rows.items()}, card)
        verdicts = [grade(board, rules) for board in both]
        if (
            verdicts[0].grade is None and not verdicts[0].below_lowest
        ):  # none of its sides is one that these rules grade
            continue
        images = [at for frames in rows.values() for at in frames]
        names = [name, *(spelling for at in images for spelling in (seen[at].image.name, seen[at].image.stem))]
        entries = [listed[one.casefold()] for one in names if one.casefold() in listed]
        used.update(entries)
        human = spelt[_plain_grade(human_grades[entries[0]])] if entries else None
        detected, labelled = (verdict.grade or BELOW_GRADE for verdict in verdicts)
        reasons = (verdict.reasons[0].text if verdict.reasons else "" for verdict in verdicts)
        graded.append(BoardGrades(name, images, detected, labelled, human, *reasons))
    summary = GradeReport(
        rules=rules.title,
        against_labels=agreement([(board.labelled, board.detected) for board in graded], rules.grades),
        against_humans=agreement([(one.human, one.detected) for one in graded if one.human is not None], rules.grades),
        human_grades_unused=[f"{name}: {text}" for name, text in human_grades.items() if name not in used],
    )
    return summary, graded
