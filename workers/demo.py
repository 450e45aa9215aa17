"""Fills a demo site. Its scans take the same way in as a camera's, and every result comes from the model."""

import logging
import random
import secrets
import threading
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from django.db import connection
from django.utils import timezone

from detection.board import FACES
from detection.errors import InputError
from detection.files import find_images
from detection.grouping import group, spaced
from detection.imaging.scale import Scale
from detection.synthetic import SCALE, Wood, generate
from webapp.accounts.models import Role, User
from webapp.analytics.shifts import DAY, instant
from webapp.boards.models import Board, Line, Lot
from webapp.intake.cameras import add_camera
from webapp.intake.models import Camera
from webapp.intake.receive import Address, receive_scan

USERNAME, LINE = "demo", "Demo line"
DAYS, BOARDS_A_DAY = 14, 16
_SUPPLIERS = {
    "Supplier A": Wood(
        2400, 150, knots_per_m=1.3, knot_size_mm=14, dead_share=0.12, cracks_per_m=0.03, pith_chance=0.03
    ),
    "Supplier B": Wood(2400, 125, knots_per_m=2.0, knot_size_mm=19, dead_share=0.25, cracks_per_m=0.06),
    "Supplier C": Wood(3000, 150, knots_per_m=2.6, knot_size_mm=25, dead_share=0.45, cracks_per_m=0.2, resin_per_m=0.5),
}
log = logging.getLogger(__name__)
Delivery = Iterator[tuple[bytes, Address]]


def start(real_scans: tuple[Path, Scale] | None) -> str:
    """Begins to send boards in the background, and returns a new password for the demo's user."""
    if not Line.objects.filter(name=LINE).exists() and (Board.objects.exists() or User.objects.exists()):
        raise InputError(
            "This site has real data, which a demo would mix with. Unset DATABASE_URL and KNOTLINE_DATA_DIR."
        )
    if real_scans and not find_images(real_scans[0]):
        raise InputError(f"{real_scans[0]} holds no images.")
    Line.objects.get_or_create(name=LINE)
    password = secrets.token_hex(6)
    user = User.objects.get_or_create(username=USERNAME, role=Role.ADMINISTRATOR)[0]
    user.set_password(password)
    user.save()
    scale, delivery = (real_scans[1], _from_folder(real_scans[0])) if real_scans else (SCALE, _generated())
    name = f"Demo camera, {scale.x:g} × {scale.y:g} mm, along {scale.length_axis}"
    camera = Camera.objects.filter(name=name).first() or add_camera(name, scale, LINE)[0]
    threading.Thread(target=_send, args=(camera, delivery), daemon=True).start()
    return password


def _send(camera: Camera, delivery: Delivery) -> None:
    for data, address in delivery:
        try:
            receive_scan(camera, data, address)
        except InputError as error:
            log.warning("%s: %s", address.board, error)
    connection.close()
    log.info("The demo has sent all its boards.")


def _scan_time(day: int, share_of_day: float) -> datetime:
    """`day` 0 is today, of which only the part that has passed is used."""
    midnight = instant(timezone.localdate() - day * DAY)
    return midnight + share_of_day * min(timedelta(days=1), timezone.now() - midnight)


def _generated() -> Delivery:
    """A board for each day in turn, so that the whole fortnight fills at once. A restart adds only what is missing."""
    for number in range(BOARDS_A_DAY):
        for day in range(DAYS):
            date = timezone.localdate() - day * DAY
            name, seed = f"G{date:%y%m%d}-{number + 1:02}", date.toordinal() * 1000 + 2 * number
            if Board.objects.filter(name=name).exists():
                continue
            half = number % 2
            supplier, wood = list(_SUPPLIERS.items())[(date.toordinal() + half) % len(_SUPPLIERS)]
            details = {"length_mm": wood.length_mm, "width_mm": wood.width_mm, "thickness_mm": 25, "species": "Spruce"}
            lot = f"Generated {date:%y%m%d}{'AB'[half]}"
            Lot.objects.get_or_create(name=lot, defaults={"supplier": supplier, "generated": True, **details})
            knottiness = random.Random(seed).lognormvariate(-0.3, 0.6)  # boards from one lot come from many logs
            wood = replace(wood, knots_per_m=wood.knots_per_m * knottiness, resin_per_m=wood.resin_per_m * knottiness)
            at = _scan_time(day, 0.25 + 0.35 * (half + number / BOARDS_A_DAY))
            for face, side in enumerate(FACES):
                yield generate(seed + face, wood).jpeg(), Address(name, side, lot=lot, scanned_at=at)


def _from_folder(folder: Path) -> Delivery:
    boards = group(((image.relative_to(folder), image) for image in find_images(folder)), "names")
    lot = folder.resolve().name
    if Board.objects.filter(lot__name=lot).exists():
        return
    for number, (key, sides) in enumerate(boards.items()):
        days_ago = DAYS * (1 - (number + 1) / len(boards))
        at = _scan_time(int(days_ago), 0.25 + 0.5 * (1 - days_ago % 1))
        for side, numbered in sides.items():
            frames = spaced(numbered)[0]
            for frame, path in enumerate(frames):
                if path:
                    yield path.read_bytes(), Address(key or lot, side, frame, frame == len(frames) - 1, lot, at)
