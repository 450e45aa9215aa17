"""Reads boards, sides and frames out of file names such as `B17_top_3.jpg`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PurePath, PurePosixPath
from typing import Literal, NamedTuple, TypeVar

from detection.board import SideName
from detection.files import natural_key

Mode = Literal["names", "numbered", "single"]
Item = TypeVar("Item")
Boards = dict[str, dict[SideName, dict[int, Item | None]]]  # None is a frame that is known to be missing

SIDE_WORDS: dict[str, SideName] = {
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
    rf"(?:(?P<board>.*){_BREAK})?(?P<side>{'|'.join(SIDE_WORDS)})"
    rf"(?:[\s._-]*/?(?:frame|f)?{_BREAK}*{_NUMBER})?"
    r"(?P<rest>/.*|[\s._-][^/]*)?",  # in a folder's name it must come last: "Left over" is no side
    re.I | re.A,
)
_WITH_FRAME_WORD = re.compile(rf"(?:(?P<board>.*){_BREAK})?frame{_BREAK}*{_NUMBER}", re.I)
_WITH_NUMBER = re.compile(rf"(?P<board>.*?){_NUMBER}")
_STAMP = re.compile(r"(?:[\s._T-]*\d){6,}")
_COUNTER_FROM = 100  # a side that starts higher has the numbers of a running counter


class Slot(NamedTuple):
    """`board` keeps its folders, so that B1 of one folder is not B1 of another. With no frame, it is a whole side."""

    board: str
    side: SideName
    frame: int | None


def read_name(path: PurePath, mode: Mode = "names", stamped: bool = False) -> Slot:
    """A bare number is a frame only in `numbered` mode: IMG_0001 and IMG_0002 are usually two boards.

    If names are `stamped`, a time after the frame's number is not part of the board's name.
    """
    stem = path.with_suffix("").as_posix()
    if mode == "single":
        return Slot(stem, "top", None)
    side: SideName = "top"
    if found := _WITH_SIDE.fullmatch(stem):
        rest = found["rest"] or ""
        rest = "" if stamped and found["frame"] and _STAMP.fullmatch(rest) else rest
        side, stem = SIDE_WORDS[found["side"].casefold()], ((found["board"] or "") + rest).strip(_TRIM)
        if found["frame"]:
            return Slot(stem, side, int(found["frame"]))
        if not found["rest"]:
            return Slot(stem, side, None)
    if found := _WITH_FRAME_WORD.fullmatch(stem) or (_WITH_NUMBER.fullmatch(stem) if mode == "numbered" else None):
        return Slot((found["board"] or "").strip(_TRIM), side, int(found["frame"]))
    return Slot(stem, side, None)


def names_a_side(path: PurePath) -> bool:
    return bool(_WITH_SIDE.fullmatch(path.with_suffix("").as_posix()))


def board_name(key: str, fallback: str) -> str:
    return PurePosixPath(key).name or fallback


def group(files: Iterable[tuple[PurePath, Item | None]], mode: Mode) -> Boards[Item]:
    """Items by board, side and frame; a rejected file has None. One whose place is taken starts another board."""
    ordered = sorted(files, key=lambda file: (file[1] is None, natural_key(str(file[0]))))
    # A time that several frames share names their board; one that differs on every frame does not.
    named = [read_name(path, mode)[:2] for path, _ in ordered]
    sharing = Counter(named)
    boards: Boards[Item] = {}
    spellings: dict[str, str] = {}
    whole: set[tuple[str, SideName]] = set()
    copies: Counter[tuple[str, SideName, int | None]] = Counter()
    for (path, item), name in zip(ordered, named, strict=True):
        board, side, frame = read_name(path, mode, stamped=sharing[name] == 1)
        key = first = spellings.setdefault(board.casefold(), board)
        if item is None:
            if frame is not None and side in boards.get(key, {}) and (key, side) not in whole:
                boards[key][side].setdefault(frame, None)
            continue
        while True:
            copies[first, side, frame] += 1
            key = first if (copy := copies[first, side, frame]) == 1 else f"{first} ({copy})"
            frames = boards.setdefault(key, {}).setdefault(side, {})
            if not frames or not (frame is None or frame in frames or (key, side) in whole):
                break
        frames[frame or 0] = item
        if frame is None:
            whole.add((key, side))
    _mark_lost_starts([run for key in boards for side, run in boards[key].items() if (key, side) not in whole])
    return boards


def has_lost_its_start(first: int, counts_from_zero: bool, ends: Collection[int]) -> bool:
    """Counting starts at 0, or at 1 if no side has a frame 0, or goes on from another side's last frame."""
    return int(not counts_from_zero) < first < _COUNTER_FROM and (first == 1 or first - 1 not in ends)


def _mark_lost_starts(runs: list[dict[int, Item | None]]) -> None:
    counts_from_zero, ends = any(0 in run for run in runs), {max(run) for run in runs}
    for run in runs:
        if has_lost_its_start(min(run), counts_from_zero, ends):
            run[min(run) - 1] = None


def group_folder(folder: Path, images: list[Path]) -> tuple[Boards[Path], list[Path]]:
    """A folder that is said to hold one board, and the images in it that are not among its numbered frames.

    Names that give no side are its top side, in natural order.
    """
    if not folder.is_dir():
        return {folder.stem: {read_name(PurePath(folder.name)).side: {0: folder}}}, []
    name, relative = folder.resolve().name, {image: image.relative_to(folder) for image in images}
    sided = {image for image, path in relative.items() if names_a_side(path)}
    strays = [image for image in images if image not in sided and read_name(relative[image], "numbered").frame is None]
    strays = strays if 2 * len(strays) < len(images) else []
    frames = [image for image in images if image not in strays]
    boards = group([(relative[image], image) for image in frames], "numbered")
    if len(boards) > 1 and not sided:
        return {name: {"top": dict(enumerate(frames))}}, strays
    return {(name if len(boards) == 1 else key or name): sides for key, sides in boards.items()}, strays


def spaced(numbered: Mapping[int, Item | None]) -> tuple[list[Item | None], bool]:
    """Frames in order with None for each missing one, and whether any numbers are missing.

    Numbers too sparse to be a count give only the order, and their side cannot be vouched for.
    """
    first, last = min(numbered), max(numbered)
    if last - first + 1 > 1.5 * len(numbered):
        return [numbered[number] for number in sorted(numbered)], True
    frames = [numbered.get(number) for number in range(first, last + 1)]
    return frames, None in frames
