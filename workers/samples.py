"""A stored batch as files, for the parts of the library that read them from disk."""

from dataclasses import replace
from pathlib import Path

from detection.labels.sample import Sample
from webapp.evaluation.models import Batch
from webapp.storage import read_stored


def samples_on_disk(batch: Batch, folder: Path) -> list[Sample]:
    """In the batch's order, which keeps neighbouring frames together."""
    samples = []
    for image in batch.images.defer("fingerprints").iterator():
        path = folder / f"{image.pk}{Path(image.path).suffix}"
        path.write_bytes(read_stored(image.file.name))
        samples.append(replace(image.sample(batch.mapping), image=path))
    return samples
