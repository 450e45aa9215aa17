"""The way in for scans: frames one at a time from cameras, and whole boards from uploads."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from detection.board import SideName
from detection.grouping import spaced
from detection.imaging.decode import check_image
from detection.imaging.scale import Axis, Scale
from webapp.analytics.totals import recounting
from webapp.boards.models import NAME_LENGTH, Board, Line, Lot, Scan, Side
from webapp.intake.jobs import enqueue, settle
from webapp.intake.models import Camera, Upload, UploadedFile
from webapp.storage import delete_stored, store_scan


@dataclass(frozen=True)
class Address:
    """What a camera says about an image. With no `frame`, it is the whole side."""

    board: str | None = None
    side: SideName = "top"
    frame: int | None = None
    last: bool = False
    lot: str | None = None
    scanned_at: datetime | None = None


def receive_scan(camera: Camera, data: bytes, address: Address) -> tuple[Board, bool]:
    """The scan's board, and whether the scan was a repeat. On return the scan is durable."""
    header = check_image(data)
    scan = Scan(frame=address.frame or 0, sha256=hashlib.sha256(data).hexdigest(), file=store_scan(data, header.format))
    board = _file_scan(camera, scan, address)
    if scan.pk is None:
        delete_stored([str(scan.file)])
    return board, scan.pk is None


@transaction.atomic
def _file_scan(camera: Camera, scan: Scan, address: Address) -> Board:
    # Locking the line stops two frames of a new board from each starting one.
    line, now = Line.objects.select_for_update(no_key=True).get(pk=camera.line_id), timezone.now()
    name, last = address.board or f"scan-{scan.sha256[:12]}", address.last or address.frame is None
    # A board that is still receiving past the window has been waiting out an outage.
    current = Q(last_scan_at__gte=now - timedelta(minutes=line.reuse_minutes)) | Q(status=Board.Status.RECEIVING)
    namesakes = Board.objects.filter(current, line=line, name=name, upload=None).order_by("-pk")
    same = {"sides__name": address.side, "sides__scans__frame": scan.frame, "sides__scans__sha256": scan.sha256}
    if repeated := namesakes.filter(**same).first():
        return repeated

    lot = _lot_named(address.lot) if address.lot else None
    board = namesakes.select_for_update(no_key=True).first()
    side = board.sides.filter(name=address.side).first() if board else None
    frames = list(side.scans.values_list("frame", flat=True)) if side else []
    other_lot = board and lot and board.lot_id not in (None, lot.pk)
    if (
        board is None
        or other_lot
        or (side and (side.scale != camera.scale or not _fits(scan.frame, last, side, frames)))
    ):
        board = Board.objects.create(name=name, line=line, scanned_at=address.scanned_at or now, last_scan_at=now)
        side, frames = None, []
    side = side or Side(board=board, name=address.side, revision=0)
    side.scale = camera.scale
    side.last_frame = scan.frame if last else side.last_frame
    side.state = Side.State.COMPLETE if side.last_frame == len(frames) else Side.State.OPEN
    side.last_scan_at, side.revision = now, side.revision + 1
    side.save()
    scan.side = side
    scan.save()
    if side.state == Side.State.COMPLETE:
        enqueue([board])
    with recounting(board):
        board.lot_id, board.last_scan_at = lot.pk if lot else board.lot_id, now
        board.scanned_at = min(board.scanned_at, address.scanned_at or board.scanned_at)
        settle(board)
    return board


def _lot_named(name: str) -> Lot:
    known = Lot.objects.filter(name=name).first() or Lot.objects.filter(name__iexact=name).first()
    return known or Lot.objects.get_or_create(name=name)[0]


def _fits(frame: int, last: bool, side: Side, frames: list[int]) -> bool:
    """Whether a frame can belong to this side. One that contradicts it is of another board with the same name."""
    if frame in frames:
        return False
    if side.last_frame is not None:
        return frame < side.last_frame and not last
    return not last or frame > max(frames)


def receive_boards(
    upload: Upload,
    boards: Sequence[tuple[str, Mapping[SideName, Mapping[int, UploadedFile | None]]]],
    scale: Scale | Axis,
    line: Line | None,
) -> None:
    """Boards whose files are all stored already. Given only an axis, the worker finds each side's scale."""
    now = timezone.now()
    rows, sides, scans = [], [], []
    for name, its_sides in boards:
        board = Board(
            name=name[:NAME_LENGTH],
            line=line,
            lot=upload.lot,
            upload=upload,
            scanned_at=now,
            last_scan_at=now,
            status=Board.Status.QUEUED,
        )
        rows.append(board)
        for side_name, numbered in its_sides.items():
            files, has_gaps = spaced(numbered)
            side = Side(board=board, name=side_name, last_frame=len(files) - 1, last_scan_at=now)
            side.state = Side.State.INCOMPLETE if has_gaps else Side.State.COMPLETE
            if isinstance(scale, Scale):
                side.scale = scale
            else:
                side.length_axis = scale
            sides.append(side)
            scans += [
                Scan(side=side, frame=frame, file=file.file.name, sha256=file.sha256, original_name=file.path)
                for frame, file in enumerate(files)
                if file
            ]
    Board.objects.bulk_create(rows, batch_size=1000)
    Side.objects.bulk_create(sides, batch_size=1000)
    Scan.objects.bulk_create(scans, batch_size=1000)
    enqueue(rows)
