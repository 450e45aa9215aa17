"""The detections or the labels of many images, as one set of arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detection.geometry import Defects, Floats


@dataclass(frozen=True)
class Boxes:
    """`bounds_mm` is (N, 2, 2): the least and greatest x and y, which is all that axis-aligned tools compare."""

    defects: Defects
    image: NDArray[np.intp]
    bounds_mm: Floats

    @classmethod
    def of(cls, images: Sequence[Defects], bounds_mm: Sequence[Floats] = ()) -> "Boxes":
        """Without `bounds_mm`, each defect's are those of its own shape: a knot's ellipse, or else its box."""
        every = Defects.joined(images)
        owners = np.repeat(np.arange(len(images)), [len(defects) for defects in images])
        if len(bounds_mm):
            return cls(every, owners, np.concatenate(bounds_mm))
        return cls(every, owners, every.centre_mm[:, None] + every.extent_mm[:, None] * [[-0.5], [0.5]])

    def __len__(self) -> int:
        return len(self.image)

    def __getitem__(self, rows: NDArray[Any]) -> "Boxes":
        return Boxes(self.defects[rows], self.image[rows], self.bounds_mm[rows])
