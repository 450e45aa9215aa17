"""Where scans and models are kept. A stored file never changes, and a FileField names it while it is wanted."""

import os
import sys
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction
from django.utils import timezone

from webapp.backup.models import Backup, Deletion

_BATCH = 500


class DurableStorage(FileSystemStorage):
    """A saved file is on the disk, not only in its cache: a camera may drop a scan once it is acknowledged."""

    def save(self, name: str | None, content: "File[bytes]", max_length: int | None = None) -> str:  # type: ignore[override]
        name = super().save(name, content, max_length)
        sync_to_disk(Path(self.path(name)))
        return name


def sync_to_disk(path: Path) -> None:
    for target in (path, path.parent) if os.name == "posix" else (path,):
        descriptor = os.open(target, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def store_scan(data: bytes, format: str) -> str:
    """Keeps the bytes as they came, under a name that owes nothing to the sender."""
    name = f"scans/{timezone.now():%Y/%m/%d/%H}/{uuid.uuid4().hex}.{format.lower()}"
    return default_storage.save(name, ContentFile(data))


def read_stored(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())


def read_scan(name: str) -> bytes:
    """Leaves it out of the system's cache, where a line's 50 MB a second would crowd out the database."""
    with default_storage.open(name) as file:
        data = bytes(file.read())
        if isinstance(default_storage, FileSystemStorage) and sys.platform == "linux":
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return data


def delete_stored(names: Iterable[str]) -> None:
    """For files that no committed row names. They go now or, if a backup is running, after it."""
    _delete(_note(names))


def delete_on_commit(names: Iterable[str]) -> None:
    """For the transaction that drops the files' rows, so that a crash leaves neither without the other."""
    rows = _note(names)
    transaction.on_commit(lambda: _delete(rows), robust=True)


def finish_deletions() -> None:
    """Those that a backup or a crash held up."""
    while (rows := list(Deletion.objects.order_by("pk")[:_BATCH])) and _delete(rows):
        pass


def _note(names: Iterable[str]) -> list[Deletion]:
    return Deletion.objects.bulk_create((Deletion(name=name) for name in names if name), batch_size=_BATCH)


def _delete(rows: Sequence[Deletion]) -> bool:
    # A backup that starts after this look takes a snapshot in which these files are gone already.
    if Backup.objects.filter(lease_until__gt=timezone.now()).exists():
        return False
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        for row in batch:
            default_storage.delete(row.name)
        Deletion.objects.filter(pk__in=[row.pk for row in batch]).delete()
    return True
