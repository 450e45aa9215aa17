"""Reads board, side, frame, lot and time out of a file's name, by a pattern such as `{lot}/{board}_{side}_{frame}`."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import PurePosixPath

from detection.errors import InputError
from detection.files import is_clutter, is_image_name
from detection.grouping import SIDE_WORDS, board_name, names_a_side, read_name
from webapp.boards.models import NAME_LENGTH
from webapp.intake.address import Address, plausible_time

_SIDECARS = {".txt", ".xml", ".json", ".csv", ".ini", ".log", ".yaml", ".yml", ".svg", ".md5", ".ok", ".done"}
_UNFINISHED = {".tmp", ".temp", ".part", ".partial", ".filepart"}
_COUNTER_MODULUS = 10**9  # a frame's number fits the database, and its last digits are enough to order it
_MAX_STARS = 3
_STAMP = r"(\d{4})[._-]?(\d\d)[._-]?(\d\d)[ T._-]?(\d\d)[.:_-]?(\d\d)[.:_-]?(\d\d)(?:[._-]?(\d{6}|\d{3}))?"
_FIELDS = {
    "board": "[^/]+?",
    "lot": "[^/]+?",
    "side": "|".join(SIDE_WORDS),
    "frame": r"\d{1,20}",
    "time": rf"{_STAMP}|\d{{13}}|\d{{10}}",
}
_TIME_CODES = {"%Y": r"\d{4}", "%f": r"\d{1,6}"} | {f"%{code}": r"\d\d" for code in "ymdHMS"}


def is_scan(path: PurePosixPath) -> bool:
    """Whether it has an image's final name, and not one that is used until the file is whole."""
    unfinished = path.name.startswith("~") or _UNFINISHED.intersection(map(str.lower, path.suffixes))
    return is_image_name(path) and not (unfinished or is_clutter(path))


def is_sidecar(path: PurePosixPath) -> bool:
    return path.suffix.lower() in _SIDECARS


def read_address(path: PurePosixPath, pattern: str) -> Address:
    """`path` is below the camera's own folder. With no pattern, it is read as on the upload page."""
    if not str(path).isprintable():
        raise InputError("The name is not UTF-8 text, or holds control characters.")
    if not pattern:
        key, side, frame = read_name(path, stamped=True)
        board = board_name(key, "")[:NAME_LENGTH]
        if frame is not None and not board:
            raise InputError("The name gives a frame but no board. Put the board in the name, or in its folder's.")
        return Address(board or None, side if names_a_side(path) else None, _counted(frame), file_name=str(path))
    expression, time_format = compile_pattern(pattern)
    if not (found := expression.search(path.with_suffix("").as_posix())):
        raise InputError(f"The name does not fit the camera's pattern, {pattern}.")
    return _address(found.groupdict(), time_format, str(path))


def _address(fields: Mapping[str, str], time_format: str, file_name: str) -> Address:
    board, lot = (fields.get(name, "").strip()[:NAME_LENGTH] or None for name in ("board", "lot"))
    return Address(
        board,
        SIDE_WORDS.get(fields.get("side", "").casefold()),
        _counted(int(fields["frame"])) if "frame" in fields else None,
        lot=lot,
        scanned_at=plausible_time(_time(fields["time"], time_format)) if "time" in fields else None,
        file_name=file_name,
    )


def _counted(frame: int | None) -> int | None:
    return frame and frame % _COUNTER_MODULUS


def _time(text: str, time_format: str) -> datetime:
    try:
        if time_format:
            return datetime.strptime(text, time_format)
        if stamp := re.fullmatch(_STAMP, text, re.I):
            year, month, day, hour, minute, second = map(int, stamp.groups()[:6])
            return datetime(year, month, day, hour, minute, second, int((stamp[7] or "").ljust(6, "0")))
        return datetime.fromtimestamp(int(text) / 10 ** (len(text) - 10), UTC)
    except ValueError as error:
        hint = "" if time_format else " If the year does not come first, write its form, as in {time:%d%m%Y_%H%M%S}."
        raise InputError(f"{text} is not a date and time.{hint}") from error


@lru_cache(maxsize=64)
def compile_pattern(pattern: str) -> tuple[re.Pattern[str], str]:
    """What fits the end of a path without its extension, and the form of its time if the pattern gives one."""
    pattern = pattern.replace("\\", "/").strip("/")
    pattern = pattern.rpartition(".")[0] if is_image_name(PurePosixPath(pattern)) or pattern.endswith(".*") else pattern
    parts, names, time_format = [], [], ""
    for is_field, text in enumerate(re.split(r"\{([^{}]*)\}", pattern)):
        if not is_field % 2:
            parts.append(_literal(text))
            continue
        name, _, form = text.strip().partition(":")
        names.append(name := name.lower())
        if name not in _FIELDS or (form and name != "time"):
            raise InputError(f"{{{text}}} is not one of {', '.join(f'{{{field}}}' for field in _FIELDS)}.")
        time_format = form or time_format
        parts.append(f"(?P<{name}>{_time_expression(form) if form else _FIELDS[name]})")
    if len(set(names)) < len(names):
        raise InputError("Each field may stand only once. Write * for a repeat.")
    if "frame" in names and "board" not in names:
        raise InputError("{frame} needs {board}, to say which frames belong together.")
    if re.search(r"\{(board|lot|frame)\}\{(board|lot|frame)\}", pattern, re.I):
        raise InputError("Two fields of any length need something between them, or it is unclear where one ends.")
    if pattern.count("*") > _MAX_STARS:
        raise InputError(f"Use * at most {_MAX_STARS} times.")
    return re.compile(f"(?:^|/){''.join(parts)}$", re.I | re.A), time_format


def _literal(text: str) -> str:
    if "{" in text or "}" in text:
        raise InputError("A brace is not closed, or not opened.")
    return "[^/]*?".join(map(re.escape, text.split("*")))


def _time_expression(form: str) -> str:
    codes = re.findall("%.?", form)
    if (
        not {"%m", "%d"} <= set(codes) <= set(_TIME_CODES)
        or len({"%Y", "%y"} & set(codes)) != 1
        or len(set(codes)) < len(codes)
    ):
        raise InputError(
            f"A time's form needs a year, a month and a day, and may use {' '.join(_TIME_CODES)} once each."
        )
    return re.sub("%.", lambda code: _TIME_CODES[code[0]], re.escape(form))
