"""A checker of cuttings that shares no code or data with the search: it has the published table and Shapely."""

import math
from itertools import combinations

import pytest
import shapely

INCH, FOOT = 25.4, 304.8
UNSOUND = {"dead_knot", "unsound_knot", "crack", "marrow", "wane", "decay", "unspecified"}
HOLES = {"hole", "bark_pocket", "missing_knot"}


def ways(grade, sm, width_in):
    """Units for each SM, the most cuttings, and the smallest cuttings in inches by feet."""
    if grade in ("FAS", "F1F", "SEL"):
        sizes, count = [(4, 5), (3, 7)], max(1, min(sm // 4, 4))
        yield 11 if grade == "SEL" and sm in (2, 3) else 10, count, sizes
        if 6 <= sm <= 15:
            yield 11, count + 1, sizes
        if 6 <= sm <= 12 and width_in >= 5.74:
            yield 11.64, 2, [(width_in, 0)]
    elif grade == "1C":
        sizes, count = [(4, 2), (3, 3)], max(1, min((sm + 1) // 3, 5))
        yield {1: math.inf, 2: 9}.get(sm, 8), count, sizes
        if 3 <= sm <= 10:
            yield 9, count + 1, sizes
    elif grade == "2A":
        yield 8 if sm == 1 else 6, max(1, min(sm // 2, 7)), [(3, 2)]
        if 2 <= sm <= 7:
            yield 8, max(1, sm // 2) + 1, [(3, 2)]
    else:
        yield 4, math.inf, [(3, 2)]


def earns(board, grade, cuttings):
    width_in = (board.measured_width_mm or board.width_mm) / INCH
    sm = max(1, math.ceil(round(width_in * int(board.length_mm / FOOT + 0.001) / 12, 6) - 0.5))
    sizes = [((cut.y_mm[1] - cut.y_mm[0]) / INCH + 1e-3, (cut.x_mm[1] - cut.x_mm[0]) / FOOT + 1e-4) for cut in cuttings]
    if len(sizes) == 1 and sizes[0][0] >= width_in and sizes[0][1] >= board.length_mm / FOOT:
        return True

    def is_large(wide, long, smallest):
        scant = 0.25 if wide >= width_in else 0
        return any(wide + scant >= inches and long >= feet for inches, feet in smallest)

    return any(
        sum(wide * long for wide, long in sizes) >= units * sm
        and len(sizes) <= count
        and all(is_large(*size, smallest) for size in sizes)
        for units, count, smallest in ways(grade, sm, width_in)
    )


def faults(board, verdict):
    def inside(side, box):
        defects = board.sides[side]
        hit = shapely.intersects(shapely.convex_hull(shapely.multipoints(defects.corners_mm)), box.buffer(-1e-3))
        return list(zip(defects.classes[hit], ((defects.length_mm + defects.width_mm) / 2 / INCH)[hit], strict=True))

    by_face = {side: [cut for cut in verdict.cuttings if cut.side == side] for side in ("top", "bottom")}
    for (side, cuttings), back in zip(by_face.items(), ("bottom", "top"), strict=True):
        boxes = [shapely.box(cut.x_mm[0], cut.y_mm[0], cut.x_mm[1], cut.y_mm[1]) for cut in cuttings]
        if any(a.intersection(b).area > 1e-6 for a, b in combinations(boxes, 2)):
            yield "overlap"
        for cut, box in zip(cuttings, boxes, strict=True):
            if not shapely.box(0, 0, board.length_mm + 0.03, board.width_mm + 0.03).covers(box):
                yield "off the board"
            if abs(cut.units - box.area / INCH / FOOT) > 0.011:
                yield "wrong units"
            if inside(side, box):
                yield "not clear"
            behind = inside(back, box) if verdict.grade not in ("F1F", "SEL") else []
            holes_in = [size for name, size in behind if name in HOLES and size > 0.249]
            quarters = sum(1 if size < 0.254 else 2 if size < 0.502 else math.inf for size in holes_in)
            if UNSOUND & {name for name, _ in behind} or quarters > max(1, 2 * (cut.units // 12)):
                yield "unsound back"
    poorer = "1C" if verdict.grade in ("F1F", "SEL") else verdict.grade
    orders = (("top", "bottom"), ("bottom", "top"))
    if verdict.grade and not any(
        (earns(board, verdict.grade, by_face[a]) and earns(board, poorer, by_face[b]))
        or (verdict.grade == "3A" and earns(board, "2A", by_face[a]))
        for a, b in orders
    ):
        yield "not enough"


@pytest.fixture(scope="session")
def cutting_faults():
    return lambda board, verdict: set(faults(board, verdict))
