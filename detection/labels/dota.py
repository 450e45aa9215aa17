"""DOTA labels: four corners in pixels, a class name and, optionally, a difficulty."""

import re
from collections.abc import Iterator

from detection.labels.drawn import Drawing, Shape, as_points, faults_at, rows_of_words

_HEADER = re.compile(r"(imagesource|gsd|acquisition)\b", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?|nan", re.IGNORECASE)


def read(text: str) -> list[Drawing] | None:
    _, words = next(rows_of_words(text), ("", [""]))
    named = len(words) > 8 and not _NUMBER.fullmatch(words[8])
    # A class may be named by a number. Ten values are then one too many for YOLO, and too large.
    numbered = len(words) == 10 and any(re.match(r"[1-9]\d", word) for word in words[1:8])
    return [Drawing(lambda: _shapes(text))] if named or numbered or _HEADER.match(words[0]) else None


def _shapes(text: str) -> Iterator[Shape]:
    for place, words in rows_of_words(text):
        if _HEADER.match(words[0]):
            continue
        with faults_at(place):
            if len(words) < 9:
                raise ValueError("expected four x, y corners, then a class.")
            name = words[8:-1] if len(words) > 9 and re.fullmatch(r"[012](\.0+)?", words[-1]) else words[8:]
            yield Shape(place, " ".join(name), as_points(words[:8]))
