"""Makes sense of frame numbers: whether one belongs to a side, and where a side of numbered files begins."""

from collections.abc import Collection

from django.db.models import Max, Min

from detection.grouping import has_lost_its_start
from webapp.boards.models import Side
from webapp.intake.address import Address
from webapp.intake.models import Camera

MAX_FRAME = 9_999
_NEAR = 100  # a number that is further from a side's own is not one of its frames
_SIDES_REMEMBERED = 8


def unwrapped(frame: int, frames: Collection[int]) -> int:
    """Counts on where a counter went round in the middle of a side, as from 9999 or 65535 to 0."""
    first = min(frames)
    if frame < first - _NEAR:
        for modulus in (10 ** len(str(first)), 2 ** first.bit_length()):
            if frame + modulus <= max(frames) + _NEAR:
                return int(frame + modulus)
    return frame


def fits(frame: int, address: Address, side: Side, frames: Collection[int], camera: Camera) -> bool:
    """Whether a frame can belong to this side. One that contradicts it is of another board with the same name."""
    if frame in frames or side.expired or side.open_ended != address.open_ended:
        return False
    first, last = min(frames), max(frames)
    if side.open_ended:
        near = first - _NEAR <= frame <= min(last + _NEAR, first + MAX_FRAME)
        later = camera.stored_sides().filter(last_scan_at__gt=side.last_scan_at)
        # A running counter that went on to another board does not come back to this one.
        return near and not (frame > last + 1 and later.filter(first_frame=last + 1).exists())
    if side.last_frame is not None:
        return frame < side.last_frame and not address.is_last
    return not address.is_last or frame > last


def first_frame(side: Side, frames: Collection[int]) -> int:
    """Its lowest number; or one less, if the way in which its camera counts shows that a frame was lost."""
    first = min(frames)
    if first == 0 or side.camera is None:
        return first
    recent = side.camera.stored_sides().filter(last_scan_at__lte=side.last_scan_at).exclude(pk=side.pk)
    others = Side.objects.filter(pk__in=list(recent.values_list("pk", flat=True)[:_SIDES_REMEMBERED]), open_ended=True)
    runs = list(others.annotate(low=Min("scans__frame"), high=Max("scans__frame")).values_list("low", "high"))
    starts, ends = {low for low, _ in runs}, {high for _, high in runs}
    runs_on = any(start - 1 in ends for start in starts)
    skipped = runs_on and max(ends) + 1 < first <= max(ends) + _NEAR
    return first - (skipped or has_lost_its_start(first, 0 in starts, ends))
