"""Keeps what measures a model apart from what taught it."""

from collections.abc import Sequence

from django.db.models import QuerySet

from detection.errors import InputError
from detection.evaluation.fingerprint import FINGERPRINT_BYTES, find_twins
from webapp.evaluation.models import Batch, LabelledImage, TrainingRecord
from webapp.registry.models import ModelVersion


def _split(joined: bytes | memoryview) -> list[bytes]:
    return [bytes(joined[at : at + FINGERPRINT_BYTES]) for at in range(0, len(joined), FINGERPRINT_BYTES)]


def _fingerprints(images: QuerySet[LabelledImage]) -> tuple[list[bytes], list[int]]:
    """With the id of each one's image."""
    pairs = [(one, pk) for pk, joined in images.values_list("pk", "fingerprints") for one in _split(joined)]
    return [one for one, _ in pairs], [pk for _, pk in pairs]


def _learnt_from(version: ModelVersion) -> list[bytes]:
    record = TrainingRecord.objects.filter(version=version).first()
    return _split(record.fingerprints) if record else []


def cleared_for_training(batches: Sequence[Batch]) -> list[bytes]:
    """Their fingerprints, for `record_training`: a batch may be deleted before its training ends."""
    ours, our_ids = _fingerprints(LabelledImage.objects.filter(batch__in=batches))
    theirs, their_ids = _fingerprints(
        LabelledImage.objects.filter(batch__purpose=Batch.Purpose.REFERENCE, batch__confirmed_at__isnull=False)
    )
    if twins := {our_ids[at]: their_ids[twin] for at, twin in find_twins(ours, theirs).items()}:
        image, twin = (LabelledImage.objects.get(pk=pk) for pk in next(iter(twins.items())))
        raise InputError(
            f"Reference images are never trained on, and {len(twins):,} of these are in a reference batch. "
            f"For one, {image} of “{image.batch}” is {twin} of “{twin.batch}”."
        )
    return ours


def seen_in_training(batch: Batch, version: ModelVersion) -> int:
    ours, ids = _fingerprints(batch.images.all())
    return len({ids[at] for at in find_twins(ours, _learnt_from(version))})


def record_training(version: ModelVersion, fingerprints: Sequence[bytes] = ()) -> None:
    learnt = [*fingerprints, *(_learnt_from(version.parent) if version.parent else [])]
    TrainingRecord.objects.get_or_create(version=version, defaults={"fingerprints": b"".join(dict.fromkeys(learnt))})
