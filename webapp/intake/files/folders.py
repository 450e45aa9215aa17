"""Watched folders. They are polled, since a network mount gives no events."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.conf import settings

from detection.errors import InputError
from detection.files import natural_key
from detection.imaging.decode import DamagedImageError, ends_in_zeros, read_header, read_image
from webapp.intake.activity import note_refusal
from webapp.intake.files.names import is_scan, is_sidecar, read_address
from webapp.intake.models import Camera
from webapp.intake.overload import OverloadedError, require_room
from webapp.intake.receive import receive_scan

POLL_SECONDS = 1
REJECTED, SIDECARS = "rejected", "sidecars"
PATIENCE_SECONDS = 60  # for a file that is not whole and has stopped growing
_BLACK_SECONDS = 20  # an uncompressed image that ends in zeros may be unfinished, or black there
_TURN_SECONDS = 5  # one camera's backlog holds the others up no longer


@dataclass
class _Seen:
    """A file, since it last changed."""

    stamp: tuple[int, ...]
    since: float
    look_after_seconds: float = POLL_SECONDS * 0.9


def check_folder(folder: Path, camera: Camera) -> None:
    """Its images are moved away, so it must hold nothing of the site's or of another camera's."""
    if not (folder.is_absolute() and os.access(folder, os.R_OK | os.W_OK) and folder.is_dir()):
        raise InputError("This is not the full path of a folder on the server that Knotline may read and change.")
    others = Camera.objects.exclude(pk=camera.pk).exclude(folder="")
    taken = {Path(other.folder): f"the folder of {other}" for other in others}
    taken |= dict.fromkeys((settings.DATA_DIR, Path(settings.MEDIA_ROOT)), "Knotline's data folder")
    for other, name in taken.items():
        if folder.resolve().is_relative_to(other.resolve()) or other.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"It must not lie in or contain {name}.")


class Watcher:
    def __init__(self) -> None:
        self._seen: dict[Path, dict[Path, _Seen]] = {}  # by folder
        self._board_folders: dict[Path, float] = {}  # when a file was last taken from each

    def poll(self) -> None:
        cameras = list(Camera.objects.exclude(folder=""))
        self._seen = {Path(camera.folder): self._seen.get(Path(camera.folder), {}) for camera in cameras}
        for camera in cameras:
            try:
                self._poll(camera, Path(camera.folder))
            except (InputError, OverloadedError) as error:  # the files wait where they are
                note_refusal(camera, camera.folder, error)
            except OSError as error:
                note_refusal(camera, camera.folder, error.strerror)
        for folder, used in list(self._board_folders.items()):
            if time.monotonic() - used > PATIENCE_SECONDS:
                del self._board_folders[folder]
                with suppress(OSError):  # only an empty one goes
                    folder.rmdir()

    def _poll(self, camera: Camera, root: Path) -> None:
        check_folder(root, camera)
        before, now = self._seen[root], time.monotonic()
        stamps = {path: stamp for path in _files(root, PurePosixPath()) if (stamp := _stamp(path))}
        self._seen[root] = files = {
            path: before[path] if path in before and before[path].stamp == stamp else _Seen(stamp, now)
            for path, stamp in stamps.items()
        }
        ready = [path for path, seen in files.items() if now - seen.since >= seen.look_after_seconds]
        deadline = time.monotonic() + _TURN_SECONDS
        for path in sorted(ready, key=lambda path: natural_key(str(path))):
            if time.monotonic() > deadline:
                break
            try:
                self._handle(camera, root, path, files[path])
            except PermissionError:  # or a writer on Windows still holds it
                note_refusal(camera, str(path), "Knotline may not read this file, or may not move it.")
                files[path].look_after_seconds += PATIENCE_SECONDS / 10
            except FileNotFoundError:
                if path.exists():  # so it is the site's own storage that has gone
                    raise

    def _handle(self, camera: Camera, root: Path, path: Path, seen: _Seen) -> None:
        name, still_seconds = PurePosixPath(path.relative_to(root).as_posix()), time.monotonic() - seen.since
        if not os.access(path.parent, os.W_OK):
            raise PermissionError
        if is_sidecar(name):
            if _has_waited(seen, still_seconds, PATIENCE_SECONDS):
                _move(path, root / SIDECARS / name)
            return
        require_room()
        try:
            with path.open("rb") as file:
                data = read_image(file)
            if _stamp(path) != seen.stamp or (
                _may_be_unfilled(data) and not _has_waited(seen, still_seconds, _BLACK_SECONDS)
            ):
                return
            address = read_address(name, camera.name_pattern)
            receive_scan(camera, data, address)
        except InputError as error:
            # A name that fits no pattern may also be a temporary one.
            if _has_waited(seen, still_seconds, PATIENCE_SECONDS):
                kept = _move(path, root / REJECTED / name)
                kept.with_name(f"{kept.name}.txt").write_text(f"{error}\n", encoding="utf-8")
            elif isinstance(error, DamagedImageError):
                return
            note_refusal(camera, str(name), error)
            return
        seen.look_after_seconds = float("inf")  # if it cannot be removed, it is still not taken again
        if _stamp(path) == seen.stamp:  # or the camera has written its next image under the same name
            path.unlink()
        for folder in name.parents:
            if address.board in folder.parts:
                self._board_folders[root / folder] = time.monotonic()


def _has_waited(seen: _Seen, still_seconds: float, seconds: float) -> bool:
    """If not, the file is looked at again a few times meanwhile: some writers change neither its size nor its time."""
    seen.look_after_seconds = min(2 * still_seconds, seconds)
    return still_seconds >= seconds


def _may_be_unfilled(data: bytes) -> bool:
    """Other formats show by themselves whether they are whole."""
    return ends_in_zeros(data) and read_header(data).format not in ("JPEG", "PNG")


def _files(root: Path, below: PurePosixPath) -> Iterator[Path]:
    """Links are not followed. What is neither a scan nor a sidecar is left alone."""
    with suppress(FileNotFoundError, PermissionError), os.scandir(root / below) as entries:
        for entry in list(entries):
            name = below / entry.name
            if entry.is_dir(follow_symlinks=False):
                if str(name) not in (REJECTED, SIDECARS) and not entry.name.startswith("."):
                    yield from _files(root, name)
            elif entry.is_file(follow_symlinks=False) and (is_scan(name) or is_sidecar(name)):
                yield root / name


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _move(path: Path, target: Path) -> Path:
    """Under a free name, so that nothing is overwritten."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        target = target.with_stem(f"{target.stem} ({time.time_ns()})")
    return path.rename(target)
