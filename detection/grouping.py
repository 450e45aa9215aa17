"""Reads boards, sides and frames out of file names such as `B17_top_3.jpg`."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath, PurePosixPath
from typing import Literal, NamedTuple, TypeVar

from detection.board import SideName
from detection.files import natural_key

Mode = Literal["names", "numbered", "single"]
Item = TypeVar("Item")

_SIDE_WORDS: dict[str, SideName] = {
    "top": "top",
    "front": "top",
    "bottom": "bottom",
    "bot": "bottom",
    "back": "bottom",
    "left": "left",
    "right": "right",
}
_BREAK = r"[\s._/-]"
_TRIM = " ._/-"
_NUMBER = r"\(?(?P<frame>\d{1,18})\)?"
_WITH_SIDE = re.compile(
    rf"(?:(?P<board>.*){_BREAK})?(?P<side>{'|'.join(_SIDE_WORDS)})"
    rf"(?:[\s._-]*/?(?:frame|f)?{_BREAK}*{_NUMBER})?(?P<rest>{_BREAK}.*)?",
    re.I | re.A,
)
_WITH_FRAME_WORD = re.compile(rf"(?:(?P<board>.*){_BREAK})?frame{_BREAK}*{_NUMBER}", re.I)
_WITH_NUMBER = re.compile(rf"(?P<board>.*?){_NUMBER}")


class Slot(NamedTuple):
    """`board` keeps its folders, so that B1 of one folder is not B1 of another. With no frame, it is a whole side."""

    board: str
    side: SideName
    frame: int | None


def read_name(path: PurePath, mode: Mode = "names") -> Slot:
    """A bare number is a frame only in `numbered` mode: IMG_0001 and IMG_0002 are usually two boards."""
    stem = path.with_suffix("").as_posix()
    if mode == "single":
        return Slot(stem, "top", None)
    side: SideName = "top"
    if found := _WITH_SIDE.fullmatch(stem):
        side, stem = (
            _SIDE_WORDS[found["side"].casefold()],
            ((found["board"] or "") + (found["rest"] or "")).strip(_TRIM),
        )
        if found["frame"]:
            return Slot(stem, side, int(found["frame"]))
        if not found["rest"]:
            return Slot(stem, side, None)
    if found := _WITH_FRAME_WORD.fullmatch(stem) or (_WITH_NUMBER.fullmatch(stem) if mode == "numbered" else None):
        return Slot((found["board"] or "").strip(_TRIM), side, int(found["frame"]))
    return Slot(stem, side, None)


def board_name(key: str, fallback: str) -> str:
    return PurePosixPath(key).name or fallback


def group(files: Iterable[tuple[PurePath, Item]], mode: Mode) -> dict[str, dict[SideName, dict[int, Item]]]:
    """Items by board, side and frame. A file whose place is taken starts another board, so none is dropped."""
    boards: dict[str, dict[SideName, dict[int, Item]]] = {}
    spellings: dict[str, str] = {}
    whole: set[tuple[str, SideName]] = set()
    for path, item in sorted(files, key=lambda file: natural_key(str(file[0]))):
        board, side, frame = read_name(path, mode)
        key = first = spellings.setdefault(board.casefold(), board)
        copy = 1
        while (frames := boards.setdefault(key, {}).setdefault(side, {})) and (
            frame is None or frame in frames or (key, side) in whole
        ):
            copy += 1
            key = f"{first} ({copy})"
        frames[frame or 0] = item
        if frame is None:
            whole.add((key, side))
    return boards


def group_folder(folder: Path, images: list[Path]) -> dict[str, dict[SideName, dict[int, Path]]]:
    """A folder that is said to hold one board. Names that give no side are its top side, in natural order."""
    name = folder.resolve().name if folder.is_dir() else folder.stem
    relative = [(image.relative_to(folder) if folder.is_dir() else PurePath(image.name), image) for image in images]
    boards = group(relative, "numbered")
    if len(boards) > 1 and not any(_WITH_SIDE.fullmatch(path.with_suffix("").as_posix()) for path, _ in relative):
        return {name: {"top": dict(enumerate(images))}}
    return {(name if len(boards) == 1 else key or name): sides for key, sides in boards.items()}


def spaced(numbered: Mapping[int, Item | None]) -> tuple[list[Item | None], bool]:
    """Frames in order with None for each missing one, and whether any numbers are missing.

    Counting may start at 0, at 1, or wherever a running counter stood; a start just above 1 means lost
    frames. Numbers too sparse to be a count give only the order, and their side cannot be vouched for.
    """
    first, last = min(numbered), max(numbered)
    if last - first + 1 > 1.5 * len(numbered):
        return [numbered[number] for number in sorted(numbered)], True
    frames = [numbered.get(number) for number in range(first, last + 1)]
    return frames, None in frames or 1 < first <= len(numbered) / 2
