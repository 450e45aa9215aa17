"""Pairs detections with labels as COCO does: surest first, each label at most once. All images go at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detection.geometry import Floats
from detection.metrics.boxes import Boxes
from detection.metrics.overlap import Overlap, Rows, pair_overlaps

IOU_LEVELS = np.linspace(0.5, 0.95, 10)
_COCO_MOST = 100  # detections of one class in one image
_PAIRS_AT_ONCE = 4096  # their arrays then stay in the processor's cache


@dataclass(frozen=True)
class Matches:
    """`found` is in order of confidence. `label` is (detections, IoU levels): the row that each took, or -1."""

    found: Boxes
    labels: Boxes
    label: Rows


def match(found: Boxes, labels: Boxes, overlap: Overlap = "polygon") -> Matches:
    found = found[np.argsort(-found.defects.confidence, kind="stable")]
    ours, theirs = found.image.copy(), labels.image.copy()
    images = max(ours.max(initial=0), theirs.max(initial=0)) + 1
    for at, name in enumerate(np.unique(labels.defects.classes), 1):
        ours[found.defects.classes == name] += at * images
        theirs[labels.defects.classes == name] += at * images
    if overlap == "coco":
        counted = _rank_in_group(ours) < _COCO_MOST
        found, ours = found[counted], ours[counted]
    return Matches(found, labels, assign(found, ours, labels, theirs, overlap, IOU_LEVELS))


def assign(found: Boxes, ours: Rows, labels: Boxes, theirs: Rows, overlap: Overlap, levels: Floats) -> Rows:
    """Earlier detections choose first, among the labels of their own group."""
    rows, columns = _pairs(ours, theirs)
    parts = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(rows) + 1, _PAIRS_AT_ONCE))
    ious = np.concatenate([pair_overlaps(found, rows[part], labels, columns[part], overlap) for part in parts])
    close = ious >= levels[0]
    rows, columns, ious = rows[close], columns[close], ious[close]
    choosers, chooser = np.unique(rows, return_inverse=True)
    turn = _rank_in_group(ours[choosers])[chooser]
    order = np.lexsort((-columns, -ious, rows, turn))

    label, free = np.full((len(found), len(levels)), -1), np.ones((len(labels), len(levels)), bool)
    # Groups do not compete, so the first detection of every group chooses in one step, then the second.
    for pairs in np.split(order, np.flatnonzero(np.diff(turn[order])) + 1):
        on_offer = (ious[pairs, None] >= levels) & free[columns[pairs]]
        level, at = np.nonzero(on_offer.T)
        best = np.diff(level * len(found) + rows[pairs[at]], prepend=-1) != 0
        taken, level = pairs[at[best]], level[best]
        label[rows[taken], level], free[columns[taken], level] = columns[taken], False
    return label


def _pairs(ours: Rows, theirs: Rows) -> tuple[Rows, Rows]:
    order = np.argsort(theirs, kind="stable")
    first, last = (np.searchsorted(theirs[order], ours, side) for side in ("left", "right"))
    counts = last - first
    rows = np.repeat(np.arange(len(ours)), counts)
    return rows, order[np.arange(len(rows)) + np.repeat(first - (np.cumsum(counts) - counts), counts)]


def _rank_in_group(groups: Rows) -> NDArray[np.intp]:
    order, ranks = np.argsort(groups, kind="stable"), np.empty(len(groups), np.intp)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks
