"""Changes the version in use. Workers look it up for every board, so nothing restarts."""

from typing import NamedTuple

from django.db import transaction

from detection.errors import InputError
from webapp.accounts.models import User
from webapp.audit.log import Area, record
from webapp.boards.models import Line
from webapp.evaluation.evaluations import Difference, difference
from webapp.evaluation.models import Evaluation
from webapp.registry.models import ModelVersion
from webapp.registry.versions import activate, active_version
from webapp.rollout.models import Activation


class Comparison(NamedTuple):
    candidate: Evaluation
    present: Evaluation
    change: Difference


def comparisons(candidate: ModelVersion, present: ModelVersion) -> list[Comparison]:
    """On the newest reference batches that both have been measured on."""
    theirs = Evaluation.objects.filter(version=present, map50__isnull=False)
    ours = Evaluation.objects.trustworthy().filter(version=candidate, batch__in=theirs.values("batch"))
    pairs = [(one, theirs.get(batch=one.batch_id)) for one in ours.select_related("batch").order_by("-batch_id")[:5]]
    return [Comparison(one, other, difference(one.report(), other.report())) for one, other in pairs]


def objection(compared: list[Comparison], lost_classes: list[str]) -> str:
    """Why promotion needs a deliberate confirmation, if it does."""
    if not compared:
        return "It has not been measured against the version in use on any reference batch."
    worse = [f"“{one.candidate.batch}”" for one in compared if one.change.value < 0]
    if worse:
        return f"It scores lower than the version in use on {' and '.join(worse)}."
    return "It checks fewer classes than the version in use." if lost_classes else ""


def _lock() -> None:
    """One change at a time."""
    list(ModelVersion.objects.select_for_update(no_key=True).order_by("pk").only("pk"))


def _switch(
    version: ModelVersion | None, line: Line | None, user: User, note: str = "", back: bool = False
) -> Activation:
    previous = Line.objects.get(pk=line.pk).model_version if line else active_version()
    if version == previous:
        raise InputError(f"{version or 'The site’s model'} is in use there already.")
    if line:
        Line.objects.filter(pk=line.pk).update(model_version=version)
    else:
        assert version
        activate(version)
    change = Activation.objects.create(
        line=line, version=version, previous=previous, username=str(user), rolls_back=back
    )
    record(user, Area.MODELS, f"{change}. {note}".strip())
    return change


@transaction.atomic
def promote(version: ModelVersion | None, line: Line | None, user: User, despite: str = "") -> Activation:
    """With no version, the line follows the site again."""
    _lock()
    return _switch(version, line, user, despite and f"Confirmed despite this: {despite}")


def undoable(line: Line | None) -> Activation | None:
    return Activation.objects.filter(line=line, rolls_back=False, rolled_back=False).select_related("previous").first()


@transaction.atomic
def roll_back(change: Activation, user: User) -> Activation:
    _lock()
    if undoable(change.line) != change:  # a second click must not go back another step
        raise InputError("That change has been rolled back or replaced already.")
    Activation.objects.filter(pk=change.pk).update(rolled_back=True)
    return _switch(change.previous, change.line, user, back=True)
