"""YOLO labels: a class index, then a box, four corners or an outline, in shares of the image's size."""

from collections.abc import Iterator

import numpy as np

from detection.labels.drawn import Drawing, Shape, as_points, faults_at, rectangle, rows_of_words

MAX_CLASSES = 2000


def read(text: str) -> list[Drawing]:
    return [Drawing(lambda: _shapes(text), in_pixels=False)]


def _shapes(text: str) -> Iterator[Shape]:
    for place, words in rows_of_words(text):
        with faults_at(place):
            index, *values = (float(word) for word in words)
            if len(values) < 4 or len(values) % 2:
                raise ValueError("expected a class, then a box of 4 numbers or x, y pairs.")
            points = as_points(values)
            if not (np.abs(points - 0.5) <= 1).all():
                raise ValueError("coordinates must be shares of the image's size, from 0 to 1.")
            if not (index.is_integer() and 0 <= index < MAX_CLASSES):
                raise ValueError(f"class {index:g} is not a whole number from 0 to {MAX_CLASSES - 1}.")
        if len(points) == 2:
            points = rectangle(points[0] - points[1] / 2, points[0] + points[1] / 2)
        yield Shape(place, int(index), points)
