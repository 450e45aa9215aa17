"""What a detector finds on labelled images, beside their labels, in millimetres from each image's corner."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from detection.errors import InputError
from detection.geometry import Defects, Floats, smallest_rectangles
from detection.imaging.outline import find_outline
from detection.imaging.resample import Frame, Source, load_image
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.labels.sample import Sample
from detection.metrics.boxes import Boxes
from detection.metrics.matching import Matches, match
from detection.metrics.overlap import Overlap
from detection.metrics.scores import Scores, score
from detection.model_file import Card
from detection.networks.architectures import find_architecture
from detection.threads import in_parallel

MIN_CONFIDENCE = 0.005


@dataclass(frozen=True)
class Observation:
    image: Path
    found: Defects
    labels: Defects
    label_bounds_mm: Floats
    length_mm: float
    wood_mm: tuple[float, float]  # where the wood begins and ends across the image


def observe(detector: Detector, sample: Sample, scale: Scale, read: Source | None = None) -> Observation | InputError:
    """Or why the image could not be read. Without `read`, it is the sample's file."""
    try:
        frame = load_image((read or sample.image.read_bytes)(), scale, detector.card.mm_per_px)
    except InputError as error:
        return InputError(f"{sample.image.name}: {error}")
    # An outline's smallest rectangle in millimetres is not its smallest in pixels that are not square.
    outlines = [scale.along_first(outline) * [frame.length_mm, frame.width_mm] for outline in sample.outlines]
    return Observation(
        sample.image,
        detector.in_frame(frame, MIN_CONFIDENCE),
        Defects.of(sample.classes, smallest_rectangles(outlines)),
        np.reshape([(outline.min(0), outline.max(0)) for outline in outlines], (-1, 2, 2)),
        frame.length_mm,
        _wood_mm(frame, detector.card.mm_per_px),
    )


def _wood_mm(frame: Frame, mm_per_px: float) -> tuple[float, float]:
    with suppress(InputError):  # an image of the empty belt is a fair test too
        outline = find_outline(frame.pixels, mm_per_px)
        top, bottom = (float(np.median(edge[outline.wood])) for edge in (outline.top_px, outline.bottom_px))
        return top * frame.width_mm / len(frame.pixels), bottom * frame.width_mm / len(frame.pixels)
    return 0, frame.width_mm


def observe_all(detector: Detector, samples: Iterable[Sample], scale: Scale) -> Iterator[Observation | InputError]:
    return in_parallel(lambda sample: observe(detector, sample, scale), samples)


def match_observations(seen: Sequence[Observation], overlap: Overlap = "polygon") -> Matches:
    labels = Boxes.of([one.labels for one in seen], [one.label_bounds_mm for one in seen])
    return match(Boxes.of([one.found for one in seen]), labels, overlap)


def why_no_angles(card: Card, labels: Boxes) -> str:
    """Empty if angle error applies."""
    if not find_architecture(card.architecture).oriented:
        return "the model draws axis-aligned boxes"
    upright_area = np.ptp(labels.bounds_mm, axis=1).prod(1)
    if len(labels) and np.allclose(labels.defects.length_mm * labels.defects.width_mm, upright_area, rtol=1e-4):
        return "the labels are axis-aligned boxes"
    return ""


def score_samples(detector: Detector, samples: Iterable[Sample], scale: Scale) -> Scores:
    matches = match_observations([one for one in observe_all(detector, samples, scale) if isinstance(one, Observation)])
    return score(matches, detector.card.thresholds, not why_no_angles(detector.card, matches.labels))
