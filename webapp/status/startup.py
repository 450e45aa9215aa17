"""Tries what the settings name, so that a mistake in them is one line at start-up and not a fault at the first scan."""

import uuid

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from detection.errors import InputError
from webapp.registry.models import ModelVersion


def check_storage() -> None:
    try:
        default_storage.delete(default_storage.save(f"probe-{uuid.uuid4().hex}", ContentFile(b"probe")))
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot store files where KNOTLINE_STORAGE_URL or KNOTLINE_DATA_DIR says: {cause}") from error


def check_files_are_the_sites() -> None:
    """A process that has the site's database and another's files would fail every board, or hide the scans."""
    model = ModelVersion.objects.filter(active=True).only("file").first()
    if model and not default_storage.exists(str(model.file)):
        raise InputError(
            f"The database names {model.file}, which is not among the stored files. "
            "Every process needs the same KNOTLINE_STORAGE_URL, or else the same KNOTLINE_DATA_DIR."
        )
