"""Reads zip files within limits. Member names are only ever names: nothing is written where they point."""

import lzma
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from detection.errors import InputError
from detection.files import is_clutter, is_image_name
from detection.imaging.decode import LARGE_BYTES, check_size, header_of

MAX_MEMBERS = 100_000
MAX_UNPACKED_BYTES = 20 * 2**30
MAX_RATIO, _RATIO_APPLIES_FROM = 200, 2**28  # scans shrink by a few times at most
_MAX_LISTING_BYTES = 400 * MAX_MEMBERS


def relative_name(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0].endswith(":"):
        raise InputError(f"The name {name!r} points outside its folder.")
    return path


class Archive:
    """A zip file whose listing has been checked. `members` are its files, without what operating systems add."""

    def __init__(self, file: Path | IO[bytes]) -> None:
        try:
            _check_listing(file)
            self._zip = zipfile.ZipFile(file)
        except InputError:
            raise
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError("The zip file is cut short or damaged.") from error
        entries = self._zip.infolist()
        unpacked, packed = sum(entry.file_size for entry in entries), sum(entry.compress_size for entry in entries)
        _check_count(len(entries))
        if unpacked > min(MAX_UNPACKED_BYTES, max(_RATIO_APPLIES_FROM, MAX_RATIO * packed)):
            raise InputError(
                f"The zip file unpacks to {unpacked / 2**30:.1f} GB; the limit is {MAX_UNPACKED_BYTES // 2**30} GB, "
                f"and {MAX_RATIO} times its own size."
            )
        if any(stat.S_ISLNK(entry.external_attr >> 16) for entry in entries):
            raise InputError("The zip file holds links. Zip the files themselves.")
        files = [
            (relative_name(entry.filename), entry) for entry in entries if not entry.filename.endswith(("/", "\\"))
        ]
        self.members = [(name, entry) for name, entry in files if not is_clutter(name)]

    def read(self, entry: zipfile.ZipInfo) -> bytes:
        check_size(entry.file_size)
        try:
            with self._zip.open(entry) as member:
                if entry.file_size > LARGE_BYTES and is_image_name(PurePosixPath(entry.filename)):
                    header_of(member)
                    member.seek(0)
                return member.read(entry.file_size + 1)  # bounded, in case the listing understates the size
        except InputError:
            raise
        except NotImplementedError as error:
            raise InputError("The zip file uses an unusual compression. Zip it again with Deflate.") from error
        except RuntimeError as error:
            raise InputError("The zip file needs a password. Zip it again without one.") from error
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError) as error:
            raise InputError("The file is damaged inside the zip file.") from error

    def unpack(self, folder: Path) -> Iterator[str]:
        """Yields what is wrong with each member that cannot be read, and goes on with the rest."""
        for name, entry in self.members:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                (folder / name).write_bytes(self.read(entry))
            except InputError as error:
                yield f"{name}: {error}"


def _check_count(files: int) -> None:
    if files > MAX_MEMBERS:
        raise InputError(f"The zip file holds {files:,} files; the limit is {MAX_MEMBERS:,}.")


def _check_listing(file: Path | IO[bytes]) -> None:
    """ZipFile reads the whole listing before it can be counted, and has no public way to the record of its size."""
    with file.open("rb") if isinstance(file, Path) else nullcontext(file) as opened:
        if record := zipfile._EndRecData(opened):  # type: ignore[attr-defined]
            files, listing_bytes = record[4:6]
            _check_count(files)
            if listing_bytes > _MAX_LISTING_BYTES:
                raise InputError(f"The zip file's list of names is larger than {_MAX_LISTING_BYTES // 10**6} MB.")


@contextmanager
def as_folder(paths: list[Path]) -> Iterator[list[Path]]:
    """Folders as they are, and each zip file unpacked into a temporary one."""
    with TemporaryDirectory(prefix="knotline-") as scratch:
        # Two levels down, since class names are also looked for above a folder.
        yield [path if path.is_dir() else _unpack(path, Path(scratch, str(at), "zip")) for at, path in enumerate(paths)]


def _unpack(path: Path, folder: Path) -> Path:
    try:
        if problem := next(Archive(path).unpack(folder), None):
            raise InputError(problem)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return folder
