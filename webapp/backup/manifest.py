"""What a backup holds. It is written last and in one step, so a folder always has a whole backup or none."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Literal
from uuid import UUID

from django.template.defaultfilters import pluralize
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from detection.errors import InputError, explain
from webapp.storage import sync_to_disk

NAME = "manifest.json"


class Table(BaseModel):
    columns: list[str]
    rows: int
    sha256: str


class Manifest(BaseModel):
    format: Literal[1] = 1
    id: UUID
    taken_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]

    def __str__(self) -> str:
        boards = self.tables["boards_board"].rows
        return f"{boards:,} board{pluralize(boards)} as of {timezone.localtime(self.taken_at):%Y-%m-%d %H:%M}"

    def write(self, folder: Path) -> None:
        partial = folder / f"{NAME}.partial"
        partial.write_text(self.model_dump_json(indent=1))
        sync_to_disk(partial)
        sync_to_disk(partial.replace(folder / NAME))


def read_manifest(folder: Path) -> Manifest | None:
    try:
        return Manifest.model_validate_json((folder / NAME).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError as error:
        raise InputError(f"{folder / NAME} is damaged, or is of a newer Knotline: {explain(error)}") from error


def table_path(folder: Path, backup_id: UUID, table: str) -> Path:
    return folder / "tables" / backup_id.hex / f"{table}.jsonl.gz"


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
