"""A backup's copies of the stored files. Their list is in SQLite, because a mill has millions."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from tqdm import tqdm

from detection.errors import InputError
from detection.threads import in_parallel
from webapp.storage import read_stored, sync_to_disk

LIST_NAME = "files.sqlite3"


class Copy(NamedTuple):
    name: str
    size: int | None
    sha256: str | None  # None for a file that the site had lost


class Copies:
    """Until `drop_unwanted`, a run only adds, so an interrupted one spoils nothing and the next goes on from it."""

    def __init__(self, folder: Path) -> None:
        self._folder = FileSystemStorage(folder / "files")  # whose `path` refuses a name that leads out of it
        self._list = sqlite3.connect(folder / LIST_NAME)
        self._list.execute("CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, size, sha256, wanted_by)")

    def close(self) -> None:
        self._list.close()

    def _path(self, name: str) -> Path:
        return Path(self._folder.path(name))

    def want(self, names: Iterable[str], backup_id: UUID) -> None:
        note = "INSERT INTO files (name, wanted_by) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET wanted_by = ?2"
        with self._list:
            self._list.executemany(note, ((name, backup_id.hex) for name in names))

    def _pages(self, condition: str, backup_id: UUID) -> Iterator[list[Copy]]:
        page = f"SELECT name, size, sha256 FROM files WHERE name > ? AND {condition} ORDER BY name LIMIT 1000"
        after = ""
        while copies := [Copy(*row) for row in self._list.execute(page, (after, backup_id.hex))]:
            yield copies
            after = copies[-1].name

    def fetch_wanted(self, backup_id: UUID) -> tuple[int, list[str]]:
        """How many files were new, and the names of those that the site has lost."""
        new, lost = 0, []
        with tqdm(desc="Files", unit="", disable=None) as progress:
            for page in self._pages("wanted_by = ?", backup_id):
                fetched = list(in_parallel(self._fetch, [copy.name for copy in page if not self._is_here(copy)]))
                with self._list:
                    self._list.executemany("UPDATE files SET size = ?2, sha256 = ?3 WHERE name = ?1", fetched)
                new += sum(copy.sha256 is not None for copy in fetched)
                lost += [copy.name for copy in fetched if copy.sha256 is None]
                progress.update(len(page))
        return new, lost

    def _is_here(self, copy: Copy) -> bool:
        path = self._path(copy.name)
        return path.exists() and path.stat().st_size == copy.size

    def _fetch(self, name: str) -> Copy:
        try:
            data = read_stored(name)
        except FileNotFoundError:
            return Copy(name, None, None)
        path = self._path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        sync_to_disk(path)
        return Copy(name, len(data), hashlib.sha256(data).hexdigest())

    def drop_unwanted(self, backup_id: UUID) -> None:
        for page in self._pages("wanted_by != ?", backup_id):
            for copy in page:
                self._path(copy.name).unlink(missing_ok=True)
                with suppress(OSError):  # as it is not empty
                    self._path(copy.name).parent.rmdir()
            with self._list:
                self._list.executemany("DELETE FROM files WHERE name = ?", [(copy.name,) for copy in page])

    def put_back(self, names: Iterable[str]) -> list[str]:
        """The names of those that the site had lost before the backup."""
        copies = tqdm(map(self._listed, names), desc="Files", unit="", disable=None)
        return [copy.name for copy in in_parallel(self._put_back, copies) if copy.sha256 is None]

    def _listed(self, name: str) -> Copy:
        if row := self._list.execute("SELECT name, size, sha256 FROM files WHERE name = ?", (name,)).fetchone():
            return Copy(*row)
        raise InputError(f"The backup is damaged: {LIST_NAME} does not list {name}.")

    def _put_back(self, copy: Copy) -> Copy:
        if copy.sha256 is None:
            return copy
        is_stored = default_storage.exists(copy.name)  # as when only the database moves
        if is_stored and hashlib.sha256(read_stored(copy.name)).hexdigest() == copy.sha256:
            return copy
        path = self._path(copy.name)
        data = path.read_bytes() if path.exists() else None
        if data is None or hashlib.sha256(data).hexdigest() != copy.sha256:
            raise InputError(f"The backup is damaged: {path} is missing or has changed.")
        if is_stored:  # half written by a restore that was interrupted
            default_storage.delete(copy.name)
        default_storage.save(copy.name, ContentFile(data))
        return copy
