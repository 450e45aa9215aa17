"""One labelled image, whatever format its labels came in."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detection.imaging.decode import read_header


@dataclass(frozen=True)
class Sample:
    """Outlines are (points, 2) shares of the image's width and height, as displayed."""

    image: Path
    classes: list[str]
    outlines: list[NDArray[np.float64]]
    size_px: tuple[int, int] | None = None  # width and height, where someone has read the image already

    def image_size_px(self) -> tuple[int, int]:
        if self.size_px:
            return self.size_px
        header = read_header(self.image.read_bytes())
        return header.width_px, header.height_px


@dataclass
class LabelledSet:
    classes: list[str] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    unlabelled: list[Path] = field(default_factory=list)
    skipped_boxes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # label files that could not be read; their images are left out
    formats: list[str] = field(default_factory=list)  # as users know them, such as "Pascal VOC"
