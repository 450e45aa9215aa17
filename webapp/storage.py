"""Where scans and models are kept."""

import os
import uuid
from pathlib import Path

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone


class DurableStorage(FileSystemStorage):
    """A saved file is on the disk, not only in its cache: a camera may drop a scan once it is acknowledged."""

    def save(self, name: str | None, content: "File[bytes]", max_length: int | None = None) -> str:  # type: ignore[override]
        name = super().save(name, content, max_length)
        path = Path(self.path(name))
        for target in (path, path.parent) if os.name == "posix" else (path,):
            descriptor = os.open(target, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name


def store_scan(data: bytes, format: str) -> str:
    """Keeps the bytes as they came, under a name that owes nothing to the sender."""
    name = f"scans/{timezone.now():%Y/%m/%d/%H}/{uuid.uuid4().hex}.{format.lower()}"
    return default_storage.save(name, ContentFile(data))


def read_stored(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())


def delete_stored(names: list[str]) -> None:
    for name in names:
        default_storage.delete(name)
