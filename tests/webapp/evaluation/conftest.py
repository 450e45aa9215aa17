import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from webapp.evaluation.models import Batch
from webapp.grades.presets import default_rule_set


@pytest.fixture
def drop_batch(qa, run_tasks):
    """Sends files as the page does, and has them read."""

    def send(files, batch=None):
        if batch is None:
            qa.post("/batches/new/")
            batch = Batch.objects.latest("pk")
        contents = [
            SimpleUploadedFile("file", data.encode() if isinstance(data, str) else data) for data in files.values()
        ]
        assert qa.post(f"/batches/{batch.pk}/files/", {"paths": list(files), "files": contents}).status_code == 204
        qa.post(f"/batches/{batch.pk}/read/")
        run_tasks()
        return Batch.objects.get(pk=batch.pk)

    return send


@pytest.fixture
def confirm_batch(qa, run_tasks):
    def submit(batch, **changes):
        details = {"name": "Batch", "purpose": "reference", "rule_set": default_rule_set().pk}
        scale = {"mm_per_px_x": "0,4", "mm_per_px_y": "0.6", "length_axis": "y"}
        answer = qa.post(batch.get_absolute_url(), details | scale | changes)
        run_tasks()
        batch.refresh_from_db()
        return answer

    return submit


@pytest.fixture
def add_batch(drop_batch, confirm_batch):
    def add(files, **changes):
        batch = drop_batch(files)
        confirm_batch(batch, **changes)
        assert batch.confirmed_at
        return batch

    return add
