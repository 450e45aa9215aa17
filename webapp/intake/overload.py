"""Tells cameras to wait when the site could not keep or inspect what they send."""

import shutil
import time
from functools import lru_cache

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import DatabaseError, InterfaceError

from webapp.intake.models import Job
from webapp.registry.versions import active_version

OUTAGES = (DatabaseError, InterfaceError, OSError)  # of the database or the storage


class OverloadedError(Exception):
    """Nothing is wrong with the scan. It should be sent again later."""

    status = 503
    retry_after_seconds = 60


class QueueFullError(OverloadedError):
    status = 429
    retry_after_seconds = 10


class UnavailableError(OverloadedError):
    retry_after_seconds = 5

    def __init__(self) -> None:
        super().__init__("The database or the disk is unavailable.")


def disk_space() -> tuple[int, int] | None:
    """The size of the disk that holds the scans and its free part, in bytes. None if they are in an object store."""
    if not isinstance(default_storage, FileSystemStorage):
        return None
    usage = shutil.disk_usage(settings.MEDIA_ROOT if default_storage.exists("") else settings.DATA_DIR)
    return usage.total, usage.free


def storage_is_there() -> bool:
    """Looks for a file that must exist, since a mount that has dropped only says that every file is missing."""
    name = active_version().file.name
    try:
        return default_storage.exists(name)
    except OSError:
        return False


def reserve_bytes() -> int:
    return round(settings.MIN_FREE_GB * 2**30)


def require_disk() -> None:
    if (space := disk_space()) and space[1] < reserve_bytes():
        raise OverloadedError(f"The server's disk has less than {settings.MIN_FREE_GB:g} GB free.")


def require_room() -> None:
    require_disk()
    if _queue_is_full(settings.MAX_QUEUE, int(time.monotonic())):
        raise QueueFullError(f"The queue is at its limit of {settings.MAX_QUEUE:,} boards.")


def overload() -> str | None:
    """Why scans are being refused, if they are."""
    try:
        require_room()
    except OverloadedError as error:
        return str(error)
    return None


@lru_cache(maxsize=1)
def _queue_is_full(limit: int, second: int) -> bool:
    """Counted once a second. Bulk jobs are left out, since no camera's board waits for them."""
    return Job.objects.filter(bulk=False).count() >= limit
