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


class Images:
    def __init__(self, paths: Sequence[Path], root: Path) -> None:
        self._root, folders = root, {path.parent for path in paths}
        self._places = {_place(folder) for folder in folders}
        self._ancestors = {ancestor for folder in folders for ancestor in (folder, *folder.parents)}
        self._by_stem, self._by_place = defaultdict(list), defaultdict(list)
        for path in paths:
            self._by_stem[_folded(path.stem)].append(path)
            self._by_place[_place(path.parent), _folded(path.stem)].append(path)

    def described_by(self, labels: Path, written: str | None) -> tuple[int, list[Path]]:
        """How near they are, and the images meant by a name in a label file, or else by that file's own name."""
        name = PurePosixPath(written.replace("\\", "/") if written else labels.name)
        place, stem = _place(labels.parent / name.parent), _folded(name.stem)
        mirrored = _preferring_name(self._by_place.get((place, stem), []), name)
        if beside := [path for path in mirrored if path.parent == labels.parent]:
            return BESIDE, beside
        if mirrored or (place in self._places and not written):
            return MIRRORED, mirrored
        return ELSEWHERE, self._most_alike(labels, name, _preferring_name(self._by_stem.get(stem, []), name))

    def _most_alike(self, labels: Path, name: PurePosixPath, namesakes: list[Path]) -> list[Path]:
        """Looks no further than the nearest folder with images, and never in another split."""
        scope = next((folder for folder in labels.parents if folder in self._ancestors), self._root)
        hints = _words(labels.relative_to(scope).with_suffix("")) | _words(name.parent)
        splits, likeness = hints & _SPLITS.keys(), {}
        for path in namesakes:
            if path.is_relative_to(scope):
                words = _words(path.parent.relative_to(scope))
                if words & splits or not (splits and words & _SPLITS.keys()):
                    ends_alike = path.parts[-len(name.parts) : -1] == name.parts[:-1]
                    likeness[path] = ends_alike, len(words & hints)
        most = max(likeness.values(), default=None)
        best = [path for path in likeness if likeness[path] == most]
        if len({path.parent for path in best}) > 1:
            first, last = (path.relative_to(self._root).as_posix() for path in (best[0], best[-1]))
            raise InputError(f"{labels.name} could describe {first} or {last}. Put the labels beside their images.")
        return best


def _preferring_name(paths: list[Path], name: PurePath) -> list[Path]:
    return [path for path in paths if _folded(path.name) == _folded(name.name)] or paths
