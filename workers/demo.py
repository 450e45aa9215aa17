"""Fills a demo site. Its scans take the same way in as a camera's, and every result comes from the model."""

import logging
import random
import secrets
import threading
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path

from django.db import connection, transaction
from django.utils import timezone

from detection.board import FACES
from detection.errors import InputError
from detection.files import find_images
from detection.grading import PriceList
from detection.grouping import group, spaced
from detection.imaging.scale import Scale
from detection.labels.sample import Sample
from detection.synthetic import SCALE, Wood, generate
from webapp.accounts.models import Role, User
from webapp.analytics.models import Shift
from webapp.analytics.shifts import DAY, Calendar, Stint, instant
from webapp.boards.models import Board, Line, Lot
from webapp.evaluation import batches
from webapp.evaluation.models import Batch
from webapp.grades.models import PriceListVersion
from webapp.grades.presets import default_rule_set
from webapp.intake.cameras import add_camera
from webapp.intake.models import Camera
from webapp.intake.receive import Address, receive_scan
from webapp.mill.models import Mill

USERNAME, LINES = "demo", ("Demo line", "Demo line 2")
DAYS = 14
BOARDS_A_SHIFT, BOARDS_OF_LATEST_SHIFTS, REFERENCE_BOARDS = 6, 18, 10
_SHIFTS = {"Early": 6, "Late": 14, "Night": 22}
_EUROS_PER_M3 = (520, 430, 340, 250, 170)
_SUPPLIERS = {
    "Supplier A": Wood(
        2400, 150, knots_per_m=1.3, knot_size_mm=14, dead_share=0.12, cracks_per_m=0.03, pith_chance=0.03
    ),
    "Supplier B": Wood(2400, 125, knots_per_m=2.0, knot_size_mm=19, dead_share=0.25, cracks_per_m=0.06),
    "Supplier C": Wood(3000, 150, knots_per_m=2.6, knot_size_mm=25, dead_share=0.45, cracks_per_m=0.2, resin_per_m=0.5),
}
_CRACKED_EVERY_DAYS = 13  # wood that was dried too fast, for the control charts to find
log = logging.getLogger(__name__)
Delivery = Iterator[tuple[str, bytes, Address]]  # each scan with its line


def start(real_scans: tuple[Path, Scale] | None) -> str:
    """Begins to send boards in the background, and returns a new password for the demo's user."""
    if not Line.objects.filter(name=LINES[0]).exists() and (Board.objects.exists() or User.objects.exists()):
        raise InputError(
            "This site has real data, which a demo would mix with. Unset DATABASE_URL and KNOTLINE_DATA_DIR."
        )
    if real_scans and not find_images(real_scans[0]):
        raise InputError(f"{real_scans[0]} holds no images.")
    _set_up_mill()
    password = secrets.token_hex(6)
    user = User.objects.get_or_create(username=USERNAME, role=Role.ADMINISTRATOR)[0]
    user.set_password(password)
    user.save()
    scale, delivery = (real_scans[1], _from_folder(real_scans[0])) if real_scans else (SCALE, _generated())
    threading.Thread(target=_send, args=(scale, delivery), daemon=True).start()
    return password


@transaction.atomic
def _set_up_mill() -> None:
    """Only once, so that what someone changes in the demo stays so."""
    Line.objects.get_or_create(name=LINES[0])
    if PriceListVersion.objects.exists() or Shift.objects.exists():
        return
    for name, hour in _SHIFTS.items():
        Shift.objects.create(name=name, starts=time(hour), ends=time((hour + 8) % 24))
    rows = [
        {"grade": grade, "price": price} for grade, price in zip(default_rule_set().grades, _EUROS_PER_M3, strict=True)
    ]
    prices = PriceList.model_validate({"prices": rows, "lengths_mm": list(range(1200, 6001, 300))})
    stored = PriceListVersion.objects.create(name="Demo prices", version=1, definition=prices.model_dump(mode="json"))
    Mill(pk=1, name="Demo mill", currency="EUR", price_list=stored).save()


def _send(scale: Scale, delivery: Delivery) -> None:
    for line, data, address in delivery:
        name = f"{line}: {scale.x:g} × {scale.y:g} mm, along {scale.length_axis}"
        try:
            receive_scan(Camera.objects.filter(name=name).first() or add_camera(name, scale, line)[0], data, address)
        except InputError as error:
            log.warning("%s: %s", address.board, error)
    connection.close()
    log.info("The demo has sent all its boards.")


def _scan_time(start: datetime, end: datetime, share: float) -> datetime:
    """Within the part that has passed."""
    return start + share * (min(end, timezone.now()) - start)


def _generated() -> Delivery:
    """A board for each shift in turn, so that the fortnight fills all at once. A restart adds what is missing."""
    first = instant(timezone.localdate() - (DAYS - 1) * DAY)
    stints = [stint for stint in Calendar().begun_by(timezone.now()) if stint.end > first]
    for number in range(BOARDS_OF_LATEST_SHIFTS):
        for stint in stints if number < BOARDS_A_SHIFT else stints[:2]:
            yield from _generated_board(stint, number)
        if number == 1:
            _add_reference_batch()


def _generated_board(stint: Stint, number: int) -> Delivery:
    start = timezone.localtime(stint.start)
    name, seed = f"G{start:%y%m%d%H}{number + 1:02}", 2 * (int(start.timestamp()) + number)
    if Board.objects.filter(name=name).exists():
        return
    line, day = (number + start.hour // 8) % 2, start.toordinal()
    supplier, wood = list(_SUPPLIERS.items())[(day + line) % len(_SUPPLIERS)]
    details = {"length_mm": wood.length_mm, "width_mm": wood.width_mm, "thickness_mm": 25, "supplier": supplier}
    lot = f"Generated {start:%y%m%d}{'AB'[line]}"
    Lot.objects.get_or_create(
        name=lot, defaults={"species": ("Spruce", "Fir")[day % 4 == line], "generated": True, **details}
    )
    knottiness = random.Random(seed).lognormvariate(-0.3, 0.6)  # boards from one lot come from many logs
    wood = replace(wood, knots_per_m=wood.knots_per_m * knottiness, resin_per_m=wood.resin_per_m * knottiness)
    at = _scan_time(stint.start, stint.end, (0.999 - 0.382 * number) % 1)  # however many, they are spread evenly
    if timezone.localdate(at).toordinal() % _CRACKED_EVERY_DAYS == 2:
        wood = replace(wood, cracks_per_m=1)
    for face, side in enumerate(FACES):
        yield LINES[line], generate(seed + face, wood).jpeg(), Address(name, side, lot=lot, scanned_at=at)


def _add_reference_batch() -> None:
    """So that there is an accuracy to show."""
    if Batch.objects.exists():
        return
    boards = [generate(seed, replace(_SUPPLIERS["Supplier C"], length_mm=1200)) for seed in range(REFERENCE_BOARDS)]
    with transaction.atomic():
        batch, images = Batch.objects.create(name="Generated boards", rule_set=default_rule_set()), []
        for number, board in enumerate(boards, 1):
            sample = Sample(Path(f"R{number}.jpg"), board.defects.classes.tolist(), list(board.outlines()))
            images.append(batches.labelled_image(batch, sample.image.name, board.jpeg(), sample))
        batches.set_images(batch, images, [])
        batches.confirm(batch, SCALE)


def _from_folder(folder: Path) -> Delivery:
    boards = group(((image.relative_to(folder), image) for image in find_images(folder)), "names")
    lot = folder.resolve().name
    if Board.objects.filter(lot__name=lot).exists():
        return
    for number, (key, sides) in enumerate(boards.items()):
        days_ago = DAYS * (1 - (number + 1) / len(boards))
        midnight = instant(timezone.localdate() - int(days_ago) * DAY)
        at = _scan_time(midnight, midnight + DAY, 0.25 + 0.5 * (1 - days_ago % 1))
        for side, numbered in sides.items():
            frames = spaced(numbered)[0]
            for frame, path in enumerate(frames):
                if path:
                    address = Address(key or lot, side, frame, frame == len(frames) - 1, lot, at)
                    yield LINES[0], path.read_bytes(), address
