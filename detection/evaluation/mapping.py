"""Renames the classes of labels that come from elsewhere."""

from collections.abc import Mapping
from dataclasses import replace

from detection.labels.sample import Sample

IGNORE = "ignore"


def renamed(sample: Sample, mapping: Mapping[str, str]) -> Sample:
    """Labels of a class that is mapped to IGNORE are dropped."""
    names = [mapping.get(name, name) for name in sample.classes]
    kept = [at for at, name in enumerate(names) if name != IGNORE]
    return replace(sample, classes=[names[at] for at in kept], outlines=[sample.outlines[at] for at in kept])
