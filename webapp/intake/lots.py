"""Lots are known by their names, in any letter case."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from detection.imaging.resample import MAX_LENGTH_MM, MAX_WIDTH_MM
from webapp.boards.models import Line, Lot
from webapp.boards.sizes import flag_sizes

LENGTHS_MM, WIDTHS_MM, THICKNESSES_MM = (50, MAX_LENGTH_MM), (8, MAX_WIDTH_MM), (1, 500)  # the least and the most
_DETAILS = ("supplier", "species", "length_mm", "width_mm", "thickness_mm", "rule_set")


def stored_lot(name: str) -> Lot:
    return Lot.objects.named(name) or Lot.objects.get_or_create(name=name)[0]


def described_lot(name: str, details: Mapping[str, Any]) -> tuple[Lot, dict[str, str]]:
    """The lot, not yet saved, and what is wrong with each detail that contradicts it.

    A known lot gains the details that it lacks. It does not silently lose the ones it has.
    """
    lot, faults = Lot.objects.named(name) or Lot(name=name), {}
    for detail in _DETAILS:
        given, known = details.get(detail), getattr(lot, detail)
        if given and known and str(given).casefold() != str(known).casefold():
            faults[detail] = f"Lot {lot.name} already has {known}. Leave this empty, or name a new lot."
        elif given and not known:
            setattr(lot, detail, given)
    return lot, faults


@transaction.atomic
def save_lot(lot: Lot) -> None:
    """Brings a known lot's boards into line with what has changed."""
    stored = Lot.objects.filter(pk=lot.pk or 0).first()
    lot.save()
    if stored and any(getattr(stored, detail) != getattr(lot, detail) for detail in _DETAILS):
        flag_sizes(lot)


@transaction.atomic
def start_lot(line: Line, lot: Lot | None) -> None:
    """Boards that begin on the line from now on join this lot, unless their scans name another."""
    if lot:
        save_lot(lot)
    other = Line.objects.filter(pk=line.pk).exclude(current_lot=lot)
    other.update(current_lot=lot, lot_started_at=timezone.now() if lot else None)
    line.refresh_from_db()
