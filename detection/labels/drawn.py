"""What a label file says, before it is paired with its image. Every format's reader gives this."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from detection.errors import InputError
from detection.geometry import Floats, box_corners


@dataclass(frozen=True)
class Shape:
    place: str  # in its file, for messages
    name: str | int  # a number stands for a name that is listed elsewhere
    points: Floats
    skipped_because: str = ""


@dataclass(frozen=True)
class Drawing:
    """One image's shapes. They are parsed when asked for, so that a fault costs only that image."""

    shapes: Callable[[], Iterator[Shape]]
    in_pixels: bool = True  # or else in shares of the image's size
    size_px: tuple[Any, Any] = (0, 0)  # width and height, where the file states them
    image: str | None = None  # as written in a file that covers many images
    classes: Sequence[str] = ()  # where the file lists them, used or not


@contextmanager
def faults_at(place: str) -> Iterator[None]:
    """Turns whatever a malformed document raises into a message that says where."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{place}: {error} is missing.") from error
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, SyntaxError, RecursionError) as error:
        raise InputError(f"{place}{', ' if isinstance(error, InputError) else ': '}{error}") from error


def rows_of_words(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each line's place and values, whichever separator and decimal mark they were saved with."""
    for number, line in enumerate(text.splitlines(), 1):
        words = [word for word in re.split(r",?[\s;]+", line.replace('"', "").strip(" \t,;")) if word]
        if words and not words[0].startswith("#"):
            if words[0].count(",") > 1:
                words = [word.strip() for word in " ".join(words).split(",")]
            yield f"line {number}", [word.replace(",", ".") for word in words]


def as_points(values: Any) -> Floats:
    numbers = np.asarray(values, float)
    if numbers.size % 2 or not numbers.size:
        raise ValueError("expected x, y pairs.")
    return numbers.reshape(-1, 2)


def rectangle(first_corner: Any, opposite_corner: Any, clockwise_deg: Any = 0) -> Floats:
    """Four corners, turned about the centre."""
    ends = as_points([first_corner, opposite_corner])
    return box_corners([*ends.mean(0), *np.ptp(ends, axis=0), np.radians(float(clockwise_deg))])[0]
