"""What a camera sees over FTP: every folder exists, and holds only its own files that wait for their final name."""

import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from pyftpdlib.filesystems import AbstractedFS

from webapp.intake.activity import note_refusal
from webapp.intake.models import Camera

ABANDONED_SECONDS = 600


def spool() -> Path:
    return Path(settings.DATA_DIR) / "ftp"


def home_of(camera: Camera) -> Path:
    home = spool() / str(camera.pk)
    home.mkdir(parents=True, exist_ok=True)
    return home


class CameraDisk(AbstractedFS):
    """The file that was taken last still seems to be there, for cameras that check its size or rename it."""

    def __init__(self, root: str, cmd_channel: Any) -> None:
        super().__init__(root, cmd_channel)
        self.destinations: dict[str, str] = {}  # of the transfers under way, by their own files
        self.taken: dict[str, int] = {}  # its size, by its path

    def open(self, filename: str, mode: str) -> IO[bytes]:
        """Each transfer has a file of its own, so that a reused name overwrites nothing."""
        own = spool() / f"{uuid.uuid4().hex}.incoming"
        self.destinations[str(own)] = filename
        return own.open("wb")

    def chdir(self, path: str) -> None:
        self.cwd = self.fs2ftp(path)

    def mkdir(self, path: str) -> None:
        pass

    def rmdir(self, path: str) -> None:
        pass

    def isdir(self, path: str) -> bool:
        return not self.isfile(path)

    def listdir(self, path: str) -> list[str]:
        return []

    def isfile(self, path: str) -> bool:
        return path in self.taken or super().isfile(path)

    lexists = isfile

    def getsize(self, path: str) -> int:
        return self.taken[path] if path in self.taken else super().getsize(path)

    def remove(self, path: str) -> None:
        if self.taken.pop(path, None) is None:
            super().remove(path)


def clear_abandoned() -> None:
    """Removes what a crash left behind, and files that never got an image's name."""
    cameras = {str(camera.pk): camera for camera in Camera.objects.all()}
    for folder, _, names in os.walk(spool(), topdown=False):
        for path in (Path(folder, name) for name in names):
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                    path.unlink()
                    owner, *name = path.relative_to(spool()).parts
                    if camera := cameras.get(owner):
                        note_refusal(camera, "/".join(name), "This is not an image's name, and it was never given one.")
        with suppress(OSError):  # only an empty one goes
            if Path(folder) != spool() and time.time() - Path(folder).stat().st_mtime > ABANDONED_SECONDS:
                Path(folder).rmdir()
