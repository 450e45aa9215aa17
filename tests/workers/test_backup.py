import json
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count

import pytest

from tests.site import POSTGRES_URL, Site
from tests.support import knotty_board

once = pytest.mark.skipif(bool(POSTGRES_URL), reason="the same on either database")
FILL = """
from webapp.registry.versions import activate
User.objects.create_user("qa", password="plank and knot 7", role="qa")
Defect.objects.filter(number=1).update(defect_class="resin")
Side.objects.update(reviewed=True)
Board.objects.update(override_grade="3", override_reason="Tab\\t, line\\n, \\\\N, 'ž' and 🌲")
activate(ModelVersion.objects.get(name="deformable"))
activate(ModelVersion.objects.get(name="default"))
"""
# Every row and file, through Django's own serialiser.
DESCRIBE = """
import hashlib, json
from django.apps import apps
from django.core import serializers
from django.db.models import FileField
found = {}
for model in apps.get_models():
    rows = model._base_manager.order_by("pk")
    files = [getattr(row, field.name) for field in model._meta.fields if isinstance(field, FileField) for row in rows]
    found[model._meta.label] = serializers.serialize("python", rows)
    found[f"{model._meta.label} files"] = [hashlib.sha256(file.read()).hexdigest() for file in files if file]
print(json.dumps(found, default=str))
"""


def described(site):
    found = json.loads(site.command("shell", "--no-imports", "-c", DESCRIBE).splitlines()[-1])
    return found | {"backup.Backup": None}


def refusal(site, *arguments):
    with pytest.raises(subprocess.CalledProcessError) as refused:
        site.command(*arguments)
    [line] = refused.value.stderr.splitlines()
    return line


@pytest.fixture
def new_site(tmp_path):
    """One that is not running."""
    with ExitStack() as stack:

        def make(name, postgres_url=POSTGRES_URL, migrated=False):
            site = Site(tmp_path / name, postgres_url=postgres_url, REDIS_URL="")
            site.create(migrated)
            stack.callback(site.drop)
            stack.callback(site.kill)
            return site

        yield make


def test_a_backup_under_load_restores_with_every_board_correction_and_model(site, new_site, tmp_path):
    site.add_camera()
    frames, folder, done = knotty_board().frames(), tmp_path / "backup", threading.Event()
    corrected = site.push_frames(frames, board="corrected")
    site.finished(corrected)
    site.command("shell", "-c", FILL)
    acknowledged = []

    def line():
        for number in count():
            acknowledged.append(site.push_frames(frames, board=f"B{number}"))
            if done.wait(0.1):
                return

    with ThreadPoolExecutor() as pool:
        pushing = pool.submit(line)
        try:
            site.command("backup", folder)
            before = list(acknowledged)
            site.command("backup", folder)
        finally:
            done.set()
        pushing.result()
    expected = [site.finished(url) for url in (corrected, *before)]
    site.kill()

    restored = new_site("restored", postgres_url="")
    restored.command("restore", folder)
    restored.token = site.token
    restored.start()
    assert [restored.finished(url.replace(site.url, restored.url)) for url in (corrected, *before)] == expected
    assert before and "resin" in json.dumps(expected[0]["sides"])
    assert restored.finished(restored.push_frames(frames, board="after"))["grade"] == "2"
    assert folder.stat().st_mode & 0o077 == 0


def test_a_site_moves_between_the_databases_and_back_unchanged(new_site, tmp_path):
    first = new_site("first", postgres_url="")
    first.start()
    first.add_camera()
    first.finished(first.push_frames(knotty_board().frames(), board="B17", lot="Lot 1"))
    first.kill()
    first.command("shell", "-c", FILL)
    second, third = new_site("second", migrated=True), new_site("third", postgres_url="")
    for source, target in ((first, second), (second, third)):
        source.command("backup", source.folder / "backup")
        assert "Restored 1 board as of" in target.command("restore", source.folder / "backup")
    whole = described(first)
    assert len(whole["registry.ModelVersion files"]) == 3 and whole["boards.Defect"] and whole["boards.Scan files"]
    assert described(second) == whole and described(third) == whole
    assert second.command("shell", "-c", "print(Lot.objects.create(name='Lot 2').pk)").endswith("\n2\n")
    assert "This site has boards" in refusal(second, "restore", first.folder / "backup")


def test_a_backup_of_an_older_schema_is_migrated_forward(new_site, tmp_path):
    old, new = new_site("old"), new_site("new")
    old.command("migrate", "boards", "0002")
    insert = "INSERT INTO boards_line (name, quiet_seconds, reuse_minutes) VALUES ('Old line', 7, 60)"
    old.command("shell", "-c", f"from django.db import connection; connection.cursor().execute({insert!r})")
    old.command("backup", tmp_path / "backup")
    new.command("restore", tmp_path / "backup")
    assert "[(7, None)]" in new.command(
        "shell", "-c", "print([*Line.objects.values_list('quiet_seconds', 'price_list')])"
    )


@once
def test_a_folder_keeps_its_backup_through_mistakes_and_damage_is_named(new_site, tmp_path):
    site, other, folder = new_site("site", migrated=True), new_site("other", migrated=True), tmp_path / "backup"
    assert "other files in it" in refusal(site, "backup", tmp_path)
    assert "New files: 3." in site.command("backup", folder)
    assert "New files: 0." in site.command("backup", folder)
    assert "this site did not make" in refusal(other, "backup", folder)

    killed = f"""
import os
from webapp.backup import manifest
from webapp.backup.taking import Path, take_backup
ModelVersion.objects.filter(active=False).delete()
manifest.Manifest.write = lambda *_: os._exit(0)
take_backup(Path({str(folder)!r}))"""
    site.command("shell", "-c", killed)
    shutil.rmtree(other.folder / "data" / "files")
    for pattern in ("files/models/*", f"tables/{json.loads((folder / 'manifest.json').read_text())['id'][:8]}*/*"):
        data = (path := next(folder.glob(pattern))).read_bytes()
        path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
        assert f"{path} is missing or has changed" in refusal(other, "restore", folder)
        path.write_bytes(data)
    other.command("restore", folder)
    assert len(described(other)["registry.ModelVersion files"]) == 3

    site.command("backup", folder)
    assert len(list(folder.glob("files/models/*"))) == len(list(folder.glob("tables/*"))) == 1
    shutil.rmtree(folder / "files")
    shutil.rmtree(site.folder / "data" / "files")
    assert "the backup lacks: 1, such as models/" in refusal(site, "backup", folder)


@once
def test_a_running_site_is_not_restored_into(site, tmp_path):
    site.command("backup", tmp_path / "backup")
    assert "This site is running" in refusal(site, "restore", tmp_path / "backup")
