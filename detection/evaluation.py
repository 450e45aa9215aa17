"""Runs a detector over labelled images and scores it."""

from collections.abc import Iterable, Iterator, Sequence

from detection.errors import InputError
from detection.geometry import Defects, smallest_rectangles
from detection.imaging.resample import Frame, load_image
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.labels.sample import Sample
from detection.metrics.matching import Matches, Overlap, match
from detection.metrics.scores import Scores, score
from detection.model_file import Card
from detection.networks.architectures import find_architecture
from detection.threads import in_parallel

MIN_CONFIDENCE = 0.005


def labelled_defects(sample: Sample, frame: Frame, scale: Scale) -> Defects:
    """Each outline's smallest rectangle in millimetres, which is not its smallest in pixels that are not square."""
    outlines = [scale.along_first(outline) * [frame.length_mm, frame.width_mm] for outline in sample.outlines]
    return Defects.of(sample.classes, smallest_rectangles(outlines))


def match_samples(
    detector: Detector, samples: Iterable[Sample], scale: Scale, overlap: Overlap = "polygon"
) -> Iterator[Matches | InputError]:
    """For each sample in turn, its matches or why its image could not be read."""

    def inspect(sample: Sample) -> Matches | InputError:
        try:
            frame = load_image(sample.image.read_bytes(), scale, detector.card.mm_per_px)
        except InputError as error:
            return InputError(f"{sample.image.name}: {error}")
        return match(detector.in_frame(frame, MIN_CONFIDENCE), labelled_defects(sample, frame, scale), overlap)

    return in_parallel(inspect, samples)


def score_matches(matches: Sequence[Matches], card: Card) -> Scores:
    """Angle error does not apply to an axis-aligned network, whose angles are not predictions."""
    scores = score(matches, card.thresholds)
    if not find_architecture(card.architecture).oriented:
        for entry in scores.classes.values():
            entry.angle_error_deg, entry.angles_measured, entry.round_left_out = None, 0, 0
    return scores


def score_samples(detector: Detector, samples: Iterable[Sample], scale: Scale) -> Scores:
    results = match_samples(detector, samples, scale)
    return score_matches([result for result in results if isinstance(result, Matches)], detector.card)
