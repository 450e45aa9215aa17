"""What a camera says about an image, in a URL or in a file's name."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from detection.board import SideName
from detection.errors import InputError


@dataclass(frozen=True)
class Address:
    """With no `frame`, the image is the whole side. With no `side`, it is the camera's only one, or else the top."""

    board: str | None = None
    side: SideName | None = None
    frame: int | None = None
    last: bool = False
    lot: str | None = None
    scanned_at: datetime | None = None
    file_name: str = ""

    def __post_init__(self) -> None:
        if self.frame is not None and not self.board:
            raise InputError("frame needs board, to say which frames belong together")

    @property
    def is_last(self) -> bool:
        return self.last or self.frame is None

    @property
    def open_ended(self) -> bool:
        return bool(self.file_name) and not self.is_last

    def side_among(self, declared: list[SideName]) -> SideName:
        side = self.side or (declared[0] if len(declared) == 1 else "top")
        if declared and side not in declared:
            raise InputError(f"This camera scans the {' and '.join(declared)} side, not the {side}.")
        return side


def plausible_time(at: datetime) -> datetime:
    """Without an offset, it is the mill's time."""
    at = at if timezone.is_aware(at) else timezone.make_aware(at)
    if at.year < 2000 or at > timezone.now() + timedelta(days=1):
        raise InputError("the time is before 2000 or in the future; check the camera's clock")
    return at
