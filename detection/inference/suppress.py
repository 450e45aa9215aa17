"""From the network's many boxes for one defect to one box."""

import numpy as np
from numpy.typing import NDArray

from detection.geometry import Defects, Floats, bhattacharyya, box_corners
from detection.inference.link import is_piece
from detection.inference.windows import Candidates
from detection.model_file import Card

_SAME = 0.9  # Bhattacharyya distance below which two boxes of a class are one defect
_AGREE = 0.3  # and below which the weaker has a vote on its shape
_DOUBT = 0.19  # a second reading of a knot scores below this, and so below LOWEST_THRESHOLD


def _average(boxes: Floats, scores: Floats) -> Floats:
    """The weighted mean of boxes, with each one's sides taken along and across the first one's."""
    turn = (boxes[:, 4] - boxes[0, 4] + np.pi / 4) % np.pi
    crosswise = turn >= np.pi / 2
    sizes = np.where(crosswise[:, None], boxes[:, [3, 2]], boxes[:, 2:4])
    return scores @ np.c_[boxes[:, :2], sizes, boxes[0, 4] + turn % (np.pi / 2) - np.pi / 4] / scores.sum()


def _in_ellipse(points: Floats, box: Floats) -> NDArray[np.bool_]:
    cos, sin = np.cos(box[4]), np.sin(box[4])
    return np.hypot(*((points - box[:2]) @ [[cos, -sin], [sin, cos]] / box[2:4]).T) < 0.5


def _clusters(boxes: Floats) -> list[NDArray[np.intp]]:
    """Groups of rows that are apart along the board, so that work grows with its length and not with the square."""
    order = np.argsort(boxes[:, 0] - boxes[:, 2:4].max(1) / 2)
    centres, reach = boxes[order, 0], boxes[order, 2:4].max(1) / 2
    apart = (centres - reach)[1:] > np.maximum.accumulate(centres + reach)[:-1]
    return np.split(order, np.flatnonzero(apart) + 1)


def suppress(found: Candidates, card: Card) -> Defects:
    """One row a defect, in pixels. Another reading of a knot, or of a part of it, stays only as a faint doubt."""
    names, knots = card.classes, card.knots
    sure = found.scores >= np.array([card.thresholds[name] for name in names])[found.classes]
    boxes, classes, scores = [], [], []
    for rows in _clusters(found.boxes_px):
        # Sure readings go first, so that a knot is never lost to a class that then misses its own threshold.
        rows = rows[np.lexsort((-found.scores[rows], ~sure[rows]))]
        box, kind, score = found.boxes_px[rows], found.classes[rows], found.scores[rows]
        window = found.windows[rows]
        waiting, outvoted = np.ones(len(rows), bool), np.zeros(len(rows), bool)
        while waiting.any():
            best = waiting.argmax()
            distance = bhattacharyya(box[best, None], box)[0]
            same_kind = kind == kind[best]
            voters = waiting & same_kind & (distance < _AGREE) & (window == window[best])
            voters[best] = True
            boxes.append(_average(box[voters], score[voters] ** 2))
            classes.append(names[kind[best]])
            scores.append(_DOUBT * np.tanh(score[best] / _DOUBT) if outvoted[best] else score[best])
            # Another window's view of a long defect shows more of it, and is left for linking.
            goes_on = (window != window[best]) & ~knots[kind] & is_piece(box[:, 2:4].max(1), box[:, 2:4].min(1))
            waiting &= ~(voters | (same_kind & (distance < _SAME) & ~goes_on))
            if knots[kind[best]] and not outvoted[best]:
                outvoted |= knots[kind] & ((distance < _SAME) | _in_ellipse(box[:, :2], box[best]))
    return Defects.of(classes, box_corners(boxes), scores)
