"""Reads the environment for settings.py. A bad value stops the program with one line that names its variable."""

import math
import os
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit
from zoneinfo import ZoneInfo

import environ
from filelock import FileLock

from detection.errors import InputError

Value = TypeVar("Value")


def read(variable: str, parse: Callable[[str], Value], expected: str, default: str = "") -> Value:
    """An empty variable is an unset one, as Compose passes them. No message repeats a value: it may hold a password."""
    try:
        return parse(os.environ.get(variable, "").strip() or default)
    except OSError as error:
        raise InputError(f"{variable} must be {expected}. {error.strerror}: {error.filename}") from None
    except (ValueError, LookupError):
        raise InputError(f"{variable} must be {expected}.") from None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _split(url: str, *schemes: str) -> SplitResult:
    parts = urlsplit(url)
    _require(parts.scheme in schemes and parts.hostname and parts.port != 0 and not parts.fragment)
    return parts


def _options(parts: SplitResult, *known: str) -> dict[str, str]:
    options = dict(parse_qsl(parts.query.replace("+", "%2B"), keep_blank_values=True))
    _require(set(options) <= set(known) and all(options.values()))
    return options


def count(text: str) -> int:
    _require(int(text) > 0)
    return int(text)


def amount(text: str) -> float:
    _require(0 <= float(text) < math.inf)
    return float(text)


def port(text: str) -> int:
    _require(0 <= int(text) < 2**16)
    return int(text)


def port_range(text: str) -> str:
    if text:
        first, last = map(port, text.split("-"))
        _require(0 < first <= last)
    return text


def readable_file(text: str) -> str:
    if text:
        Path(text).open("rb").close()
    return text


def time_zone(name: str) -> str:
    return ZoneInfo(name).key


def site_url(url: str) -> str:
    if not url:
        return ""
    parts = _split(url, "http", "https")
    return parts.geturl().rstrip("/")


def redis_url(url: str) -> str:
    if url and urlsplit(url).scheme != "redis+socket":
        _require(_split(url, "redis", "rediss").path.strip("/") in ("", *map(str, range(256))))
    return url


def data_folder(text: str) -> Path:
    folder = Path(text).expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None
    return folder


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def database(url: str) -> dict[str, Any]:
    """Empty for the data folder's own."""
    if not url:
        return {}
    _require(url.partition("://")[0] in ("postgres", "postgresql", "psql", "pgsql", "sqlite"))
    chosen: dict[str, Any] = environ.Env.db_url_config(url)
    _require(chosen["NAME"] != ":memory:" and (chosen["NAME"] or "service" in chosen.get("OPTIONS", {})))
    return chosen


def mail_server(url: str) -> dict[str, Any]:
    if not url:
        return {}
    parts = _split(url, "smtp", "smtp+tls", "smtp+ssl")
    user = unquote(parts.username or "")
    sender = unquote(_options(parts, "from").get("from", user))
    _require("@" in sender)
    return {
        "scheme": parts.scheme,
        "host": parts.hostname,
        "port": parts.port or {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[parts.scheme],
        "user": user,
        "password": unquote(parts.password or ""),
        "from": sender,
    }


def storage(url: str) -> dict[str, Any]:
    """An entry for Django's STORAGES."""
    if not url.startswith("s3:"):
        # The folder is never made here: a missing one is likely a share that is not mounted.
        folder = Path(url.removeprefix("file://"))
        _require(not url or (folder.is_absolute() and folder.is_dir()))
        return {"BACKEND": "webapp.storage.DurableStorage", "OPTIONS": {"location": folder} if url else {}}
    parts = _split(url, "s3")
    options = _options(parts, "endpoint", "region", "credentials")
    has_keys = bool(parts.username and parts.password)
    _require(options.get("credentials") == (None if has_keys else "machine"))
    if has_keys:  # only an administrator who asks for the machine's credentials lets boto go looking for them
        os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    bucket = {
        "bucket_name": parts.hostname,
        "location": parts.path.strip("/"),
        "endpoint_url": site_url(options.get("endpoint", "")) or None,
        "region_name": options.get("region"),
    }
    keys = {"access_key": unquote(parts.username or ""), "secret_key": unquote(parts.password or "")}
    only_keys = keys | {"security_token": None, "session_profile": None}
    return {"BACKEND": "webapp.s3.BucketStorage", "OPTIONS": bucket | (only_keys if has_keys else {})}
