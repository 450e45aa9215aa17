"""Other ways to the same figures: pycocotools, and polygons matched one at a time."""

import io
from contextlib import redirect_stdout

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from shapely import Polygon


def _entries(boxes, names):
    return [
        {"image_id": image, "category_id": names.index(name), "bbox": [x, y, right - x, bottom - y], "score": score}
        | {"id": at + 1, "iscrowd": 0, "area": (right - x) * (bottom - y)}
        for at, (image, name, score, ((x, y), (right, bottom))) in enumerate(
            zip(
                boxes.image.tolist(),
                boxes.defects.classes.tolist(),
                boxes.defects.confidence.tolist(),
                boxes.bounds_mm.tolist(),
                strict=True,
            )
        )
    ]


def pycocotools_scorer(found, labels):
    """A call that gives mAP50 and mAP50-95. It has one size range and one cap, so that it does no more than we do."""
    names = sorted({*labels.defects.classes.tolist(), *found.defects.classes.tolist()})
    images = max(found.image.max(), labels.image.max()) + 1
    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": [{"id": at} for at in range(images)],
        "categories": [{"id": at} for at in range(len(names))],
        "annotations": _entries(labels, names),
    }
    with redirect_stdout(io.StringIO()):
        truth.createIndex()
        peer = COCOeval(truth, truth.loadRes(_entries(found, names)), "bbox")
    peer.params.areaRng, peer.params.areaRngLbl, peer.params.maxDets = [[0, 1e10]], ["all"], [100]

    def run():
        with redirect_stdout(io.StringIO()):
            peer.evaluate(), peer.accumulate()
        precision = peer.eval["precision"]
        return precision[0][precision[0] > -1].mean(), precision[precision > -1].mean()

    return run


def brute_force_polygon_map(found, labels):
    table = []
    for name in sorted(set(labels.defects.classes)):
        truths = {}
        for row in np.flatnonzero(labels.defects.classes == name):
            truths.setdefault(labels.image[row], []).append(Polygon(labels.defects.corners_mm[row]))
        rows = sorted(np.flatnonzero(found.defects.classes == name), key=lambda row: -found.defects.confidence[row])
        shapes = [Polygon(found.defects.corners_mm[row]) for row in rows]
        ious = [
            [(shape & truth).area / (shape | truth).area for truth in truths.get(found.image[row], [])]
            for row, shape in zip(rows, shapes, strict=True)
        ]
        instances = sum(map(len, truths.values()))
        table.append([_ap(found.image[rows], ious, level, instances) for level in np.linspace(0.5, 0.95, 10)])
    return np.mean(table, 0)[0], np.mean(table)


def _ap(images, ious, level, instances):
    taken, points = set(), []
    for shown, (image, overlaps) in enumerate(zip(images, ious, strict=True), 1):
        offers = [(iou, at) for at, iou in enumerate(overlaps) if iou >= level and (image, at) not in taken]
        if offers:
            taken.add((image, max(offers)[1]))
            points.append((len(taken) / instances, len(taken) / shown))
    return np.mean([max([p for r, p in points if r >= least], default=0) for least in np.linspace(0, 1, 101)])
