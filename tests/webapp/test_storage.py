from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from webapp.backup.models import Backup, Deletion
from webapp.storage import delete_on_commit, delete_stored, finish_deletions, store_scan


def test_a_deletion_waits_for_a_backup_to_end():
    name = store_scan(b"scan", "JPEG")
    Backup.objects.create(lease_until=timezone.now() + timedelta(minutes=1))
    delete_stored([name])
    finish_deletions()
    assert default_storage.exists(name)
    Backup.objects.update(lease_until=timezone.now())
    finish_deletions()
    assert not default_storage.exists(name) and not Deletion.objects.exists()


def test_a_file_outlives_a_rollback_and_not_a_crash_after_the_commit():
    kept, dropped = store_scan(b"scan", "JPEG"), store_scan(b"scan", "JPEG")
    with transaction.atomic():
        delete_on_commit([kept])
        transaction.set_rollback(True)
    delete_on_commit([dropped])  # a test never reaches what runs after the commit
    finish_deletions()
    assert default_storage.exists(kept) and not default_storage.exists(dropped)
