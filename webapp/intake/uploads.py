"""An upload's life: files arrive, are shown grouped into boards, and are confirmed or thrown away."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from detection.archives import Archive, relative_name
from detection.board import SideName
from detection.errors import InputError
from detection.files import is_clutter, is_image_name
from detection.grouping import Mode, board_name, group
from detection.imaging.decode import check_image, read_image
from detection.imaging.resample import Source
from detection.imaging.scale import Axis, Scale
from webapp.analytics import totals
from webapp.boards.models import Board, Line, Lot, Side
from webapp.intake.lots import save_lot
from webapp.intake.models import Upload, UploadedFile
from webapp.intake.overload import OverloadedError, require_disk
from webapp.intake.receive import receive_boards
from webapp.storage import delete_on_commit, delete_stored, store_scan
from webapp.tasks import queue
from webapp.tasks.models import Task
from webapp.tasks.pacing import resting_afterwards

MAX_FILES = 100_000
FILES_AT_ONCE = 1000  # made into boards in one transaction
DELETED_AT_ONCE = 200  # boards or files, in one transaction
_LABELS_AND_NOTES = {".txt", ".yaml", ".yml", ".json", ".xml", ".csv", ".md"}
Grouping = list[tuple[str, dict[SideName, dict[int, UploadedFile | None]]]]


class UploadClosedError(Exception):
    """It was confirmed or discarded while files were still arriving."""


def add_files(upload: Upload, files: Iterable[tuple[str, IO[bytes]]]) -> None:
    """Takes files by their paths as dropped. A bad one is recorded with its reason, and the others go on."""
    room, others = MAX_FILES - upload.files.count(), 0
    for name, content in files:
        name = name.replace("\0", "")[-1000:]
        try:
            for path, read in _contents(name, content):
                if path.suffix.lower() in _LABELS_AND_NOTES:
                    others += 1
                    continue
                if (room := room - 1) < 0:
                    raise InputError(f"An upload holds at most {MAX_FILES:,} files. Send the rest in another.")
                _add_image(upload, str(path), read)
        except InputError as error:
            upload.files.get_or_create(path=name, sha256="", problem=str(error))
    Upload.objects.filter(pk=upload.pk).update(other_files=F("other_files") + others)


def _contents(name: str, content: IO[bytes]) -> Iterator[tuple[PurePosixPath, Source]]:
    path = relative_name(name)
    if is_clutter(path):
        return
    if path.suffix.lower() == ".zip":
        archive = Archive(content)
        for member, entry in archive.members:
            yield path.with_suffix("") / member, partial(archive.read, entry)
    else:
        yield path, partial(read_image, content)


def _add_image(upload: Upload, path: str, read: Source) -> None:
    try:
        if path.lower().endswith(".zip"):
            raise InputError("A zip file inside a zip file is not opened. Upload it by itself.")
        require_disk()
        data = read()
        header = check_image(data)
    except (InputError, OverloadedError) as error:
        upload.files.get_or_create(path=path, sha256="", problem=str(error))
        return
    sha256 = hashlib.sha256(data).hexdigest()
    file = store_scan(data, header.format)
    with transaction.atomic():  # the lock orders this against a group that is sent again, and against confirming
        if not Upload.objects.select_for_update(no_key=True).filter(pk=upload.pk, confirmed_at=None).first():
            delete_stored([file])
            raise UploadClosedError
        if upload.files.filter(sha256=sha256, path=path).exists():
            delete_on_commit([file])
        else:
            size = {"width_px": header.width_px, "height_px": header.height_px}
            upload.files.create(path=path, file=file, sha256=sha256, **size)


def grouping(upload: Upload, mode: Mode) -> Grouping:
    """Each board's name, with its files by side and frame. A rejected frame is None, so that it is missed."""
    files = [(PurePosixPath(file.path), None if file.problem else file) for file in upload.files.order_by("pk")]
    boards = group([(path, file) for path, file in files if file or is_image_name(path)], mode)
    return [(board_name(key, f"upload-{upload.pk}"), sides) for key, sides in boards.items()]


def seen_before(upload: Upload) -> int:
    """How many of its images an earlier upload has already turned into boards."""
    earlier = UploadedFile.objects.filter(sha256=OuterRef("sha256"), upload__confirmed_at__isnull=False)
    return upload.files.filter(Exists(earlier), problem="").count()


@dataclass(frozen=True)
class Details:
    mode: Mode
    lot: Lot
    scale: Scale | Axis
    line: Line | None = None
    known_width_mm: float | None = None
    known_length_mm: float | None = None


@transaction.atomic
def confirm(pk: int, details: Details) -> None:
    """Turns the files into boards and queues them. A second click changes nothing."""
    upload = Upload.objects.select_for_update().filter(pk=pk, confirmed_at=None).first()
    if upload is None:
        return
    upload.started_lot = details.lot.pk is None
    save_lot(details.lot)
    upload.lot, upload.confirmed_at = details.lot, timezone.now()
    upload.known_width_mm, upload.known_length_mm = details.known_width_mm, details.known_length_mm
    upload.save()
    if upload.files.count() <= FILES_AT_ONCE:
        receive_boards(upload, grouping(upload, details.mode), details.scale, details.line)
        return
    side = Side.scaled_by(details.scale)
    scale = {name: getattr(side, name) for name in side.SCALE_FIELDS}
    arguments: dict[str, Any] = {
        "upload": pk,
        "mode": details.mode,
        "scale": scale,
        "line": details.line and details.line.pk,
    }
    queue.start("receive_upload", "Making boards of the files", **arguments)


def receiving(upload: Upload) -> Task | None:
    """The task that makes a large upload's boards."""
    return Task.objects.filter(kind="receive_upload", arguments__upload=upload.pk).first()


def delete(pk: int) -> None:
    """Removes an upload with its files, its boards and their part in the totals. Cameras are served meanwhile."""
    more = True
    while more:
        with resting_afterwards():
            more = _delete_some(pk)


@transaction.atomic
def _delete_some(pk: int) -> bool:
    """Whether any of it is left. Boards go before files, so that none is ever without its scans."""
    upload = Upload.objects.select_for_update().filter(pk=pk).first()
    if upload is None:
        return False
    if task := receiving(upload):
        queue.cancel(task)
    if boards := list(Board.objects.select_for_update().filter(upload=upload).order_by("pk")[:DELETED_AT_ONCE]):
        totals.count(boards, -1)
        Board.objects.filter(pk__in=[board.pk for board in boards]).delete()
    elif files := dict(upload.files.values_list("pk", "file")[:DELETED_AT_ONCE]):
        upload.files.filter(pk__in=files).delete()
        delete_on_commit(files.values())
    else:
        upload.delete()
        if upload.started_lot:  # so that a lot with a mistyped size can be entered again
            Lot.objects.filter(pk=upload.lot_id or 0, board=None, upload=None, current_on=None).delete()
        return False
    return True
