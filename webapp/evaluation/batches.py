"""A labelled batch's life: files arrive, a task reads them, and QA confirms or discards it."""

import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from detection.archives import relative_name
from detection.errors import InputError
from detection.evaluation.fingerprint import fingerprint
from detection.files import is_clutter
from detection.imaging.decode import check_image
from detection.imaging.scale import Scale
from detection.labels.sample import Sample
from webapp.accounts.models import User
from webapp.evaluation.evaluations import evaluate
from webapp.evaluation.models import Batch, DroppedFile, LabelledImage
from webapp.intake.overload import require_disk
from webapp.registry.versions import active_version
from webapp.storage import delete_on_commit
from webapp.tasks import queue

MAX_FILES = 200_000  # an image and its labels are two


def _folder(batch: Batch) -> str:
    return f"batches/{batch.pk}/"


def _store(batch: Batch, content: "File[bytes]") -> str:
    return default_storage.save(_folder(batch) + uuid.uuid4().hex, content)


def _delete_files(batch: Batch, but: Iterable[str] = ()) -> None:
    """By its folder and not by its rows, since a reading that was cancelled or cut off leaves files without any."""
    with suppress(FileNotFoundError):
        delete_on_commit({_folder(batch) + name for name in default_storage.listdir(_folder(batch))[1]} - set(but))


def _delete_with_files(rows: QuerySet[DroppedFile] | QuerySet[LabelledImage]) -> None:
    delete_on_commit(rows.values_list("file", flat=True))
    rows.delete()


def unconfirmed(pk: int) -> Batch:
    """Locked, inside a transaction."""
    if batch := Batch.objects.select_for_update(no_key=True).filter(pk=pk, confirmed_at=None).first():
        return batch
    raise InputError("The batch was confirmed or deleted meanwhile.")


def add_files(batch: Batch, files: Iterable[tuple[str, "File[bytes]"]]) -> None:
    """A file replaces an earlier one of its path, so that a corrected label file can be dropped again."""
    wanted = [(relative_name(name.replace("\0", "")[-1000:]), content) for name, content in files]
    if batch.dropped.count() + len(wanted) > MAX_FILES:
        raise InputError(f"A batch holds at most {MAX_FILES:,} files.")
    require_disk()
    stored = {str(path): _store(batch, content) for path, content in wanted if not is_clutter(path)}
    with transaction.atomic():
        batch = unconfirmed(batch.pk)
        _delete_with_files(batch.dropped.filter(path__in=stored))
        DroppedFile.objects.bulk_create(DroppedFile(batch=batch, path=path, file=file) for path, file in stored.items())
        if batch.task:
            queue.cancel(batch.task)
        Batch.objects.filter(pk=batch.pk).update(task=None)


@transaction.atomic
def read(pk: int, user: User, names: Sequence[str] = ()) -> None:
    batch = unconfirmed(pk)
    if not (batch.task and batch.task.is_open):
        batch.task = queue.start("read_batch", "Reading the labels", user, batch=pk)
        batch.given_names = list(names) or batch.given_names
        batch.save()


def labelled_image(batch: Batch, path: str, data: bytes, sample: Sample, scans: Iterable[bytes] = ()) -> LabelledImage:
    """Stored, but not yet saved. `scans` are the files that the image was made from."""
    header, fingerprints = check_image(data), fingerprint(data)
    for scan in scans:
        with suppress(InputError):  # a damaged frame is not in the image
            fingerprints += fingerprint(scan)
    return LabelledImage(
        batch=batch,
        path=path,
        file=_store(batch, ContentFile(data)),
        width_px=header.width_px,
        height_px=header.height_px,
        classes=sample.classes,
        outlines=[outline.tolist() for outline in sample.outlines],
        fingerprints=fingerprints,
    )


def set_images(batch: Batch, images: Sequence[LabelledImage], named_classes: Iterable[str]) -> None:
    """Replaces a locked batch's images, and saves it."""
    _delete_with_files(batch.images.all())
    LabelledImage.objects.bulk_create(images, batch_size=500)
    counts = Counter(name for image in images for name in image.classes)
    batch.label_counts, batch.image_count = dict.fromkeys(named_classes, 0) | counts, len(images)
    batch.save()


def confirm(batch: Batch, scale: Scale) -> None:
    """Fixes a locked batch as it now is, and measures the site's model on it."""
    batch.scale_fields, batch.confirmed_at = asdict(scale), timezone.now()
    batch.save()
    batch.dropped.all().delete()
    _delete_files(batch, but=batch.images.values_list("file", flat=True))
    evaluate(batch, active_version(), batch.user)


@transaction.atomic
def delete(batch: Batch) -> None:
    for task in filter(None, [batch.task, *(evaluation.task for evaluation in batch.evaluations.all())]):
        queue.cancel(task)
    batch.evaluations.all().delete()
    _delete_files(batch)
    batch.delete()
