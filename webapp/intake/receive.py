"""The way in for scans: frames one at a time from cameras, and whole boards from uploads."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from detection.board import SideName
from detection.grouping import spaced
from detection.imaging.decode import check_image
from detection.imaging.scale import Axis, Scale
from webapp import rows
from webapp.analytics.totals import recounting
from webapp.boards.models import NAME_LENGTH, Board, Line, Scan, Side
from webapp.intake.activity import count_scan
from webapp.intake.address import Address
from webapp.intake.counters import fits, unwrapped
from webapp.intake.jobs import enqueue
from webapp.intake.lookups import Namesakes, digests_by_frame, locked_line, side_of
from webapp.intake.lots import stored_lot
from webapp.intake.models import Camera, Upload, UploadedFile
from webapp.intake.overload import require_room
from webapp.intake.status import settle
from webapp.storage import delete_stored, store_scan


def receive_scan(camera: Camera, data: bytes, address: Address) -> tuple[Board, bool]:
    """The scan's board, and whether the scan was a repeat. On return the scan is durable."""
    require_room()
    side_name, header = address.side_among(camera.sides), check_image(data)
    scan = Scan(frame=address.frame or 0, sha256=hashlib.sha256(data).hexdigest(), original_name=address.file_name)
    scan.file = store_scan(data, header.format)
    board = _file_scan(camera, scan, len(data), side_name, address)
    if scan.pk is None:
        delete_stored([str(scan.file)])
    return board, scan.pk is None


@transaction.atomic
def _file_scan(camera: Camera, scan: Scan, size: int, side_name: SideName, address: Address) -> Board:
    # Locking the line stops two frames of a new board from each starting one.
    line, now = locked_line(camera.line_id), timezone.now()
    name = address.board or f"scan-{scan.sha256[:12]}"
    namesakes = Namesakes(line, name, since=now - timedelta(minutes=line.reuse_minutes))
    board = next(iter(namesakes.latest), None)
    side = side_of(board, side_name) if board else None
    digests = digests_by_frame(side) if side else {}
    frame = unwrapped(scan.frame, digests) if side and side.open_ended else scan.frame
    if board and digests.get(frame) == scan.sha256:
        return board
    if len(namesakes.latest) > 1 and (repeated := namesakes.holding(side_name, scan)):
        return repeated

    lot_id = stored_lot(address.lot).pk if address.lot else None
    other_lot = board and lot_id and board.lot_id not in (None, lot_id, line.current_lot_id)
    other_side = side and (side.scale not in (None, camera.scale) or not fits(frame, address, side, digests, camera))
    if board is None or other_lot or other_side:
        times = {"scanned_at": address.scanned_at or now, "last_scan_at": now}
        board = Board.objects.create(name=name, line=line, lot_id=lot_id or line.current_lot_id, **times)
        side, digests, frame = None, {}, scan.frame
    if side is None:
        side = Side(board=board, name=side_name, camera=camera, open_ended=address.open_ended, revision=0)
        side.first_frame = frame if side.open_ended else 0
        side.copy_scale(camera)
    side.last_scan_at, side.scan_bytes = now, side.scan_bytes + size
    _extend(side, frame, address, len(digests))
    scan.side, scan.frame = side, frame
    rows.insert(scan)
    count_scan(camera, size, now)
    _update(board, side, lot_id, address.scanned_at)
    return board


def _extend(side: Side, frame: int, address: Address, frames_before: int) -> None:
    if side.open_ended:  # it closes when its camera has moved on
        side.first_frame, side.last_frame = min(side.first_frame, frame), None
    elif address.is_last:
        side.last_frame = frame
    side.state = Side.State.COMPLETE if side.last_frame == frames_before else Side.State.OPEN
    side.revision += 1
    if side.pk:
        rows.update(side, "first_frame", "last_frame", "state", "revision", "last_scan_at", "scan_bytes")
    else:
        side.save()


def _update(board: Board, side: Side, lot_id: int | None, scanned_at: datetime | None) -> None:
    counted = lot_id or board.lot_id, min(board.scanned_at, scanned_at or board.scanned_at)
    with nullcontext() if counted == (board.lot_id, board.scanned_at) else recounting(board):
        board.lot_id, board.scanned_at = counted
        board.status, board.last_scan_at = Board.Status.RECEIVING, side.last_scan_at
        if side.state == Side.State.OPEN:
            rows.update(board, "lot", "scanned_at", "status", "last_scan_at")
        else:
            enqueue([board])
            settle(board)


def receive_boards(
    upload: Upload,
    boards: Sequence[tuple[str, Mapping[SideName, Mapping[int, UploadedFile | None]]]],
    scale: Scale | Axis,
    line: Line | None,
) -> None:
    """Boards whose files are all stored already. Given only an axis, the worker finds each side's scale."""
    now = timezone.now()
    new, sides, scans = [], [], []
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
        new.append(board)
        for side_name, numbered in its_sides.items():
            files, has_gaps = spaced(numbered)
            side = Side.scaled_by(scale, board=board, name=side_name, last_frame=len(files) - 1, last_scan_at=now)
            side.state = Side.State.INCOMPLETE if has_gaps else Side.State.COMPLETE
            sides.append(side)
            scans += [
                Scan(side=side, frame=frame, file=file.file.name, sha256=file.sha256, original_name=file.path)
                for frame, file in enumerate(files)
                if file
            ]
    Board.objects.bulk_create(new, batch_size=1000)
    Side.objects.bulk_create(sides, batch_size=1000)
    Scan.objects.bulk_create(scans, batch_size=1000)
    enqueue(new)
