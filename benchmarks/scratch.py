"""A site inside the benchmark's own process, apart from any real one."""

import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import django
import psycopg
from django.db import connection
from django.test import Client

from tests.services import Postgres


@contextmanager
def _new_database(server_url: str) -> Iterator[str]:
    name = f"knotline_benchmark_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=name).geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def scratch_site(kept_in: Path | None = None, own_postgres: bool = False) -> Iterator[None]:
    """On SQLite, or in a new database on the Postgres server that DATABASE_URL names."""
    with ExitStack() as stack:
        folder = kept_in or Path(stack.enter_context(TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        url = os.environ.get("DATABASE_URL", "")
        if own_postgres:
            url = stack.enter_context(Postgres(folder)).url
        else:
            url = stack.enter_context(_new_database(url)) if url.startswith("postgres") else ""
        for variable in [variable for variable in os.environ if variable.startswith(("KNOTLINE_", "REDIS_URL"))]:
            del os.environ[variable]  # a real site's storage, broker and mail are not for this
        own = {"DATABASE_URL": url, "KNOTLINE_DATA_DIR": str(folder / "data"), "KNOTLINE_TIME_ZONE": "Europe/Prague"}
        os.environ.update(own, DJANGO_SETTINGS_MODULE="webapp.settings")
        django.setup()
        stack.callback(connection.close)
        from webapp.prepare import prepare_site

        prepare_site()
        yield


def logged_in(role: str) -> Client:
    """To a process that is set up as `serve` is."""
    from webapp.accounts.models import User
    from workers.web_server import settle_memory

    settle_memory()
    client = Client(headers={"Host": "localhost"})
    user = User.objects.get_or_create(username=role, role=role)[0]
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client
