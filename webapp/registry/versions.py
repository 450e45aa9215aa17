"""Adds and activates model versions. The site keeps its own copy of each file, so an upgrade changes no result."""

import hashlib
from dataclasses import replace

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from detection.classes import in_usual_order
from detection.model_file import SUFFIX, bundled_models, model_bytes, parse_model
from webapp.accounts.models import User
from webapp.audit.log import Area, record
from webapp.registry.models import ModelVersion
from webapp.storage import read_stored

_TUNED = ", own thresholds"


def add_version(
    name: str, data: bytes, origin: str, user: User | None = None, parent: ModelVersion | None = None
) -> ModelVersion:
    """The version with these bytes, whether new or already known."""
    sha256 = hashlib.sha256(data).hexdigest()
    if known := ModelVersion.objects.filter(sha256=sha256).first():
        return known
    card = parse_model(data, name).card
    file = default_storage.save(f"models/{sha256}{SUFFIX}", ContentFile(data))
    with transaction.atomic():
        details = {"card": card.model_dump(mode="json"), "origin": origin, "parent": parent}
        version = ModelVersion.objects.create(name=name, file=file, sha256=sha256, **details)
        record(user, Area.MODELS, f"Added {version}. {origin}.")
    return version


def with_thresholds(parent: ModelVersion, thresholds: dict[str, float], user: User) -> ModelVersion:
    """A version never changes, so other thresholds make another."""
    model = parse_model(read_stored(parent.file.name), str(parent))
    card = model.card.model_copy(update={"thresholds": model.card.thresholds | thresholds})
    name = f"{parent.name.removesuffix(_TUNED)[:80]}{_TUNED}"
    return add_version(name, model_bytes(replace(model, card=card)), f"{parent} with other thresholds", user, parent)


@transaction.atomic
def activate(version: ModelVersion) -> None:
    ModelVersion.objects.filter(active=True).update(active=False)
    ModelVersion.objects.filter(pk=version.pk).update(active=True)


def active_version() -> ModelVersion:
    return ModelVersion.objects.get(active=True)


def version_for(line_id: int | None) -> ModelVersion:
    """The line's own, or else the site's."""
    return (ModelVersion.objects.filter(line=line_id).first() if line_id else None) or active_version()


def detected_classes() -> list[str]:
    """Those that any of the site's models finds."""
    return in_usual_order(
        {name for names in ModelVersion.objects.values_list("card__classes", flat=True) for name in names}
    )


def store_bundled_models() -> None:
    versions = {
        name: add_version(name, path.read_bytes(), "Bundled with Knotline") for name, path in bundled_models().items()
    }
    if not ModelVersion.objects.filter(active=True).exists():
        activate(versions["default"])
