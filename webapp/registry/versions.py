"""Adds and activates model versions. The site keeps its own copy of each file, so an upgrade changes no result."""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from detection.model_file import SUFFIX, bundled_models, parse_model
from webapp.registry.models import ModelVersion


def add_version(name: str, data: bytes) -> ModelVersion:
    """The version with these bytes, whether new or already known."""
    sha256 = hashlib.sha256(data).hexdigest()
    if known := ModelVersion.objects.filter(sha256=sha256).first():
        return known
    card = parse_model(data, name).card
    file = default_storage.save(f"models/{sha256}{SUFFIX}", ContentFile(data))
    return ModelVersion.objects.create(name=name, file=file, sha256=sha256, card=card.model_dump(mode="json"))


@transaction.atomic
def activate(version: ModelVersion) -> None:
    list(ModelVersion.objects.select_for_update(no_key=True).order_by("pk").only("pk"))  # one activation at a time
    ModelVersion.objects.filter(active=True).update(active=False)
    ModelVersion.objects.filter(pk=version.pk).update(active=True)


def active_version() -> ModelVersion:
    return ModelVersion.objects.get(active=True)


def version_for(line_id: int | None) -> ModelVersion:
    """The line's own, or else the site's."""
    return (ModelVersion.objects.filter(line=line_id).first() if line_id else None) or active_version()


def store_bundled_models() -> None:
    versions = {name: add_version(name, path.read_bytes()) for name, path in bundled_models().items()}
    if not ModelVersion.objects.filter(active=True).exists():
        activate(versions["default"])
