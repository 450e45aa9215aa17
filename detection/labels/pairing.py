"""Pairs labels with images. A path written in a label file is only compared with the images' paths, never opened."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath, PurePosixPath

from detection.errors import InputError

_KIND_OF_FILE = re.compile(r"(jpeg)?images?|imgs?|labels?|labeltxt|annotations?|anns?|annfiles|xmls?|jsons?")
_SPLITS = {"train": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}
BESIDE, MIRRORED, ELSEWHERE = range(3)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _place(folder: PurePath) -> tuple[str, ...]:
    """The same for `images/train` and `labels/train`."""
    return tuple(part for part in map(_folded, folder.parts) if not _KIND_OF_FILE.fullmatch(part))


def _words(path: PurePath) -> set[str]:
    return {_SPLITS.get(word, word) for word in re.findall(r"[^\W\d_]+|\d+", _folded(str(path)))}


def _endings(path: PurePath) -> list[tuple[str, ...]]:
    """A path without its suffix, then without more and more of its folders."""
    parts = tuple(map(_folded, (*path.parent.parts, path.stem)))
    return [parts[start:] for start in range(len(parts))]


class Images:
    def __init__(self, paths: Sequence[Path], root: Path) -> None:
        self._root, places = root, {folder: _place(folder) for folder in {path.parent for path in paths}}
        self._places = set(places.values())
        self._ancestors = {ancestor for folder in places for ancestor in (folder, *folder.parents)}
        self._by_ending, self._by_place = defaultdict(list), defaultdict(list)
        for path in paths:
            self._by_place[places[path.parent], _folded(path.stem)].append(path)
            for ending in _endings(path.relative_to(root)):
                self._by_ending[ending].append(path)

    def described_by(self, labels: Path, written: str | None) -> tuple[int, list[Path]]:
        """How near they are, and the images meant by a name in a label file, or else by that file's own name."""
        name = PurePosixPath(written.replace("\\", "/") if written else labels.name)
        place = _place(labels.parent / name.parent)
        mirrored = _preferring_name(self._by_place.get((place, _folded(name.stem)), []), name)
        if beside := [path for path in mirrored if path.parent == labels.parent]:
            return BESIDE, beside
        if mirrored or (place in self._places and not written):
            return MIRRORED, mirrored
        for dropped, ending in enumerate(_endings(name if written else labels)):
            if found := self._most_alike(labels, name, _preferring_name(self._by_ending.get(ending, []), name)):
                return ELSEWHERE + dropped, found
        return ELSEWHERE, []

    def _most_alike(self, labels: Path, name: PurePosixPath, namesakes: list[Path]) -> list[Path]:
        """Looks no further than the nearest folder with images, and never in another split."""
        if not namesakes:
            return []
        scope = next(folder for folder in labels.parents if folder in self._ancestors)
        hints = _words(labels.relative_to(scope).with_suffix("")) | _words(name.parent)
        splits, likeness = hints & _SPLITS.keys(), {}
        for path in namesakes:
            if path.is_relative_to(scope):
                words = _words(path.parent.relative_to(scope))
                if words & splits or not (splits and words & _SPLITS.keys()):
                    likeness[path] = len(words & hints)
        most = max(likeness.values(), default=None)
        best = [path for path in likeness if likeness[path] == most]
        if len({path.parent for path in best}) > 1:
            first, last = (path.relative_to(self._root).as_posix() for path in (best[0], best[-1]))
            raise InputError(f"{labels.name} could describe {first} or {last}. Put the labels beside their images.")
        return best


def _preferring_name(paths: list[Path], name: PurePath) -> list[Path]:
    return [path for path in paths if _folded(path.name) == _folded(name.name)] or paths
