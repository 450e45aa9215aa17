"""Saves what was typed in an editor as a new version."""

from itertools import count
from typing import cast

from django.db import transaction
from django.utils.text import slugify

from detection.errors import InputError
from webapp.audit.log import record
from webapp.grades.differences import differences
from webapp.grades.models import OWN_PREFIX, AnyVersion, Draft, RuleSetVersion, WhatIf
from webapp.mill.models import Mill

_DIFFERENCES_LOGGED = 10


def newest_versions(model: type[AnyVersion]) -> list[AnyVersion]:
    newest = {version.name: version for version in model.objects.order_by("version")}
    return sorted(newest.values(), key=lambda version: (version.is_preset, version.title.casefold()))


def check_title(draft: Draft, title: str) -> None:
    others = (version for version in newest_versions(draft.model) if version.name != draft.name)
    if any(version.title.casefold() == title.casefold() for version in others):
        raise InputError(f"Another {draft.model.noun} is called “{title}”. Give this one a name of its own.")


def locked_mill() -> Mill:
    """Whoever changes versions or where they are used holds this row, so that such changes come one at a time."""
    return Mill.objects.select_for_update().get_or_create(pk=1)[0]


@transaction.atomic
def save(draft: Draft, user: object) -> AnyVersion:
    """Raises InputError if someone else has saved first. Saving the same again adds no version."""
    locked_mill()
    newest = draft.newest()
    name = draft.name or _new_name(draft)
    definition = draft.definition | ({"name": name} if draft.model is RuleSetVersion else {})
    if newest and newest.definition == definition:
        version = newest
    elif newest and newest.pk != draft.based_on_pk:
        raise InputError("Nothing was saved, because someone else saved first. Your changes are kept below.")
    else:
        check_title(draft, draft.title)
        number = newest.version + 1 if newest else 1
        version = draft.model.objects.create(
            name=name, version=number, definition=definition, saved_by=str(user), based_on_id=draft.based_on_pk
        )
        record(user, version.kind, _described(version))
    _adopt_previews(draft, version)
    return version


def _new_name(draft: Draft) -> str:
    if draft.model is not RuleSetVersion:
        return draft.title
    stem = OWN_PREFIX + (slugify(draft.title, allow_unicode=True)[:150] or "rules")
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not RuleSetVersion.objects.filter(name=name).exists())


def _described(version: AnyVersion) -> str:
    if version.based_on is None:
        return f"Saved the {version.noun} {version}."
    found = differences(cast(AnyVersion, version.based_on), version)
    listed = [f"{what}: {old} → {new}" for what, old, new in found[:_DIFFERENCES_LOGGED]]
    more = [f"and {len(found) - len(listed)} more"] if len(found) > len(listed) else []
    return f"Saved the {version.noun} {version}, from {version.based_on}. {'; '.join(listed + more)}".strip()


def _adopt_previews(draft: Draft, version: AnyVersion) -> None:
    """Previews of the same rules or prices can now be applied, wherever these were saved from."""
    alike = Draft.objects.filter(kind=draft.kind, name=draft.name, title=draft.title, saved_as_pk=None)
    pks = [other.pk for other in alike if other.definition == draft.definition]
    Draft.objects.filter(pk__in=pks).update(saved_as_pk=version.pk)
    WhatIf.objects.filter(draft__in=pks).update(draft=None, **{version.field: version})
