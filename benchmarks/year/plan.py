"""What runs when: two lines in three shifts, and lots of 2,000 boards from twelve suppliers of unequal wood."""

import random
from collections.abc import Iterator
from datetime import time, timedelta
from typing import Any

from django.utils import timezone

from benchmarks.year.designs import LENGTH_MM, THICKNESS_MM, WIDTH_MM
from webapp.analytics.models import Shift
from webapp.analytics.shifts import Calendar, whole_hour
from webapp.boards.models import Line, Lot
from webapp.grades.models import PriceListVersion, RuleSetVersion
from webapp.grades.presets import default_rule_set
from webapp.mill.models import Mill
from webapp.registry.models import ModelVersion
from webapp.registry.versions import active_version

LOT_BOARDS, SUPPLIERS, SPECIES = 2000, 12, ("Spruce", "Pine", "Larch")
RUN = timedelta(minutes=30)
QUALITIES, VARIANTS = 16, 12
Pattern = tuple[int, int, int]  # a run's quality, variant and number of boards


def set_up_mill() -> None:
    rows = [{"grade": grade, "price": 520 - 90 * at} for at, grade in enumerate(default_rule_set().grades)]
    definition = {"prices": rows, "lengths_mm": list(range(3000, LENGTH_MM + 1, 600))}
    prices = PriceListVersion.objects.create(name="Prices", version=1, definition=definition)
    Mill(pk=1, currency="EUR", price_list=prices).save()
    for name, hour in (("Early", 6), ("Late", 14), ("Night", 22)):
        Shift.objects.create(name=name, starts=time(hour), ends=time((hour + 8) % 24))


def runs(boards: int, rng: random.Random) -> Iterator[tuple[Pattern, dict[str, Any]]]:
    """Each is half an hour of one lot on one line. The model changes after four months, and the rules after eight."""
    lines = [Line.objects.create(name=f"Line {number}") for number in (1, 2)]
    model, rules, calendar = active_version(), default_rule_set(), Calendar()
    old_model = ModelVersion.objects.create(name="older", sha256="0" * 64, card=model.card)
    old_rules = RuleSetVersion.objects.create(name="older", version=1, definition=rules.definition)
    slots, end = timedelta(days=365) // RUN, whole_hour(timezone.now())
    count, lots, made = slots * len(lines), list[Lot](), 0
    current: dict[Line, tuple[Lot, int]] = {}
    on_line = {line: at * LOT_BOARDS // 2 for at, line in enumerate(lines)}  # so that lots end at different times
    for number in range(count):
        if not (size := boards * (number + 1) // count - made):
            continue
        line, start = lines[rng.randrange(2) if boards < count else number % 2], end - (slots - number // 2) * RUN
        if line not in current or on_line[line] >= LOT_BOARDS:
            supplier, on_line[line] = rng.randrange(SUPPLIERS), on_line[line] % LOT_BOARDS
            about = {"supplier": f"Supplier {supplier + 1}", "species": rng.choice(SPECIES), "width_mm": WIDTH_MM}
            lots.append(Lot(pk=len(lots) + 2, name=f"L{len(lots) + 1}", thickness_mm=THICKNESS_MM, **about))
            current[line] = lots[-1], min(QUALITIES - 1, max(0, round(rng.gauss(4 + supplier / 2, 1.5))))
        (lot, quality), place = current[line], calendar.place(start)
        yield (
            (quality, rng.randrange(VARIANTS), size),
            {
                **place,
                "month": place["day"].replace(day=1),
                "start": start,
                "first_board": made + 1,
                "line_id": line.pk,
                "lot_id": lot.pk,
                "supplier": lot.supplier,
                "species": lot.species,
                "model_version_id": (old_model if number < count / 3 else model).pk,
                "rule_set_id": (old_rules if number < 2 * count / 3 else rules).pk,
            },
        )
        made, on_line[line] = made + size, on_line[line] + size
    Lot.objects.bulk_create(lots)


def members(pattern: Pattern, designs: int, rng: random.Random) -> list[int]:
    """Which design each board of such a run is."""
    quality, _, size = pattern
    knottiness = 0.2 + 0.6 * quality / QUALITIES
    return [min(designs - 1, int(designs * rng.betavariate(3 * knottiness, 3 * (1 - knottiness)))) for _ in range(size)]
