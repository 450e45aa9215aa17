"""Reads a folder of labelled images, recognising each label file's format."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from detection.classes import class_id
from detection.errors import InputError
from detection.files import find_images, is_clutter
from detection.labels.drawn import Drawing, Shape, faults_at
from detection.labels.formats import FORMATS, PARSERS, Format, read_label_file
from detection.labels.names import MissingNamesError, names_near
from detection.labels.pairing import ELSEWHERE, Images
from detection.labels.placing import placed_shapes
from detection.labels.sample import LabelledSet, Sample

__all__ = ["MissingNamesError", "read_labels"]


@dataclass(frozen=True)
class _Claim:
    """A label file's say about one image."""

    file: Path
    format: Format
    drawing: Drawing
    distance: int

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Where an image was labelled in several formats, the lowest is read."""
        return self.distance >= ELSEWHERE, -FORMATS.index(self.format), self.distance


def read_labels(root: Path, names: Sequence[str] | None = None, *, confined: bool = False) -> LabelledSet:
    """Every image under `root`. `names` serves numbered labels that come without any.

    `root` may be a data set's `images/val`, whose labels and class names lie above it. With `confined`, as for an
    upload, nothing outside `root` is read.
    """
    found, base = LabelledSet(), root.resolve()
    top = base if confined else base.parent.parent
    images = find_images(base)
    claims = _claims(_label_files(base, images, confined), Images(images, base), found.faults)
    drawn: list[tuple[Path, _Claim, list[Shape]]] = []
    for image in images:
        as_given = root / image.relative_to(base)
        if image not in claims:
            found.unlabelled.append(as_given)
        elif claims[image]:
            with _noting(found.faults):
                drawn.append((as_given, *_shapes(image, claims[image])))
    folders = dict.fromkeys(claim.file.parent for _, claim, _ in drawn if not claim.drawing.in_pixels)
    listed = {folder: names_near(folder, top) or list(names or []) for folder in folders}
    unnamed = [shape.name for _, claim, shapes in drawn if listed.get(claim.file.parent) == [] for shape in shapes]
    if numbers := [name for name in unnamed if isinstance(name, int)]:
        raise MissingNamesError(max(numbers) + 1)
    for image, claim, shapes in drawn:
        with _noting(found.faults), faults_at(claim.file.name):
            found.samples.append(_sample(image, shapes, listed.get(claim.file.parent, [])))
        found.skipped_boxes += [
            f"{claim.file.name}, {shape.place}: {shape.skipped_because}" for shape in shapes if shape.skipped_because
        ]
    if not found.samples:
        formats = ", ".join(format.name for format in FORMATS)
        raise InputError(found.faults[0] if found.faults else f"No image has labels in a known format ({formats}).")
    lists = [*listed.values(), *{claim.file: claim.drawing.classes for _, claim, _ in drawn}.values()]
    used = [name for sample in found.samples for name in sample.classes]
    found.classes = list(dict.fromkeys([*filter(None, (class_id(name) for known in lists for name in known)), *used]))
    telling = [claim for _, claim, shapes in drawn if shapes] or [drawn[0][1]]  # an empty file fits several formats
    found.formats = list(dict.fromkeys(claim.format.name for claim in telling))
    return found


def _label_files(root: Path, images: list[Path], confined: bool) -> list[Path]:
    paths = {path for path in root.rglob("*") if not is_clutter(path.relative_to(root))}
    if not confined:
        for mirror in _mirrors({image.parent for image in images}):
            paths.update(mirror.glob("[!.]*"))
    return sorted(path for path in paths if path.suffix.lower() in PARSERS and path.is_file())


def _mirrors(folders: set[Path]) -> Iterator[Path]:
    for folder in folders:
        for above in (folder, *folder.parents):
            if above.name.lower() == "images":
                yield from (above.with_name(name) / folder.relative_to(above) for name in ("labels", "Labels"))


def _claims(files: list[Path], images: Images, faults: list[str]) -> dict[Path, list[_Claim]]:
    """By image. One whose label file is unreadable has an empty list."""
    claims: dict[Path, list[_Claim]] = defaultdict(list)
    for file in files:
        own: list[Path] = []
        with _noting(faults):
            own = images.described_by(file, None)[1]
            if own or file.suffix.lower() == ".json":  # which may cover many images, under any name
                for format, drawing in read_label_file(file):
                    with _noting(faults):
                        distance, described = images.described_by(file, drawing.image)
                        for image in described:
                            claims[image].append(_Claim(file, format, drawing, distance))
            continue
        for image in own:
            claims.setdefault(image, [])
    return claims


def _shapes(image: Path, claims: list[_Claim]) -> tuple[_Claim, list[Shape]]:
    best, *rivals = sorted(claims, key=lambda claim: claim.rank)
    readings = []
    for claim in (best, *(rival for rival in rivals if rival.rank == best.rank)):
        with faults_at(claim.file.name):
            readings.append(placed_shapes(claim.drawing, image))
        if _content(readings[-1]) != _content(readings[0]):
            raise InputError(f"{best.file.name} and {claim.file.name} label {image.name} differently. Remove one.")
    return best, readings[0]


def _content(shapes: list[Shape]) -> set[tuple[str | int, bytes]]:
    return {(shape.name, shape.points.tobytes()) for shape in shapes}


def _sample(image: Path, shapes: list[Shape], names: list[str]) -> Sample:
    sample = Sample(image, [], [])
    for shape in shapes:
        with faults_at(shape.place):
            if isinstance(shape.name, int) and shape.name >= len(names):
                raise ValueError(f"class {shape.name} is not one of the {len(names)} named classes.")
            if not (name := class_id(names[shape.name] if isinstance(shape.name, int) else shape.name)):
                raise ValueError("the class has no name.")
        if not shape.skipped_because:
            sample.classes.append(name)
            sample.outlines.append(shape.points)
    return sample


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        faults.append(str(error))
