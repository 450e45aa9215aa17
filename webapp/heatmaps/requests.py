"""Asks for heat maps, and hands them to workers."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from webapp.boards.models import Defect
from webapp.broker import wake_workers
from webapp.heatmaps.models import HeatMap
from webapp.registry.models import ModelVersion

LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 2


def ask(defect: Defect, versions: Sequence[ModelVersion]) -> None:
    """One that is drawn already is kept, and one that failed is tried again."""
    HeatMap.objects.filter(defect=defect, model_version__in=versions).exclude(problem="").delete()
    HeatMap.objects.bulk_create([HeatMap(defect=defect, model_version=one) for one in versions], ignore_conflicts=True)
    transaction.on_commit(wake_workers)


def claim() -> HeatMap | None:
    now = timezone.now()
    free = HeatMap.objects.filter(free_at__lte=now)
    for waiting in free.select_related("defect__side", "model_version").order_by("free_at")[:10]:
        if waiting.attempts >= MAX_ATTEMPTS:
            answer(waiting, problem="The worker stopped while drawing it.")
        elif free.filter(pk=waiting.pk).update(free_at=now + LEASE, attempts=F("attempts") + 1):
            return waiting
    return None


def answer(heat_map: HeatMap, **fields: Any) -> None:
    """Does nothing if the board has been inspected again meanwhile, which removes its heat maps."""
    HeatMap.objects.filter(pk=heat_map.pk).update(free_at=None, **fields)
