"""Brings a new or upgraded site's database up to date."""

from django.conf import settings
from django.core.management import call_command
from filelock import FileLock

from webapp.analytics.totals import catch_up
from webapp.grades.presets import store_presets
from webapp.registry.versions import store_bundled_models
from webapp.status.startup import check_files_are_the_sites, check_storage


def prepare_site() -> None:
    check_storage()
    with FileLock(settings.DATA_DIR / "prepare.lock"):
        call_command("migrate", verbosity=0, interactive=False)
        check_files_are_the_sites()
        store_presets()
        store_bundled_models()
        catch_up()
