from django.db import transaction

from webapp.periodic import Chore
from webapp.storage import delete_on_commit
from webapp.tasks.models import Task


@transaction.atomic
def discard_model_uploads() -> None:
    """Once their check has ended, in whatever way. One that passed is stored with its version."""
    for task in Task.objects.filter(kind="import_model", free_at=None, arguments__has_key="file"):
        delete_on_commit([task.arguments.pop("file")])
        task.save(update_fields=["arguments"])


CHORES = [Chore(discard_model_uploads, 300)]
