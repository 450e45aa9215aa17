"""Finding and reading the files that users bring."""

import re
from pathlib import Path, PurePath

from detection.errors import InputError
from detection.imaging.decode import SUFFIXES

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}


def is_clutter(path: PurePath) -> bool:
    """What operating systems leave in folders and archives."""
    return any(part.startswith(".") or part.lower() in _CLUTTER for part in path.parts)


def is_image_name(path: PurePath) -> bool:
    return path.suffix.lower() in SUFFIXES


def natural_key(name: str) -> list[str | int]:
    """Sorts `frame_2` before `frame_10`."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def find_images(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if is_image_name(path) and not is_clutter(path.relative_to(folder)))
    return sorted((path for path in paths if path.is_file()), key=lambda path: natural_key(str(path)))


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text. Save it with the UTF-8 encoding.") from error
