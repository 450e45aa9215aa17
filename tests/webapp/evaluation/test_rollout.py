import os
import pickle
from dataclasses import replace

import cv2
import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from detection.model_file import Graph, find_model, model_bytes, read_model
from tests.support import encoded, knotty_board, labelled_boards, saved_checkpoint
from webapp.audit.models import Entry
from webapp.boards.models import Board, Line
from webapp.evaluation.evaluations import evaluate
from webapp.registry.models import ModelVersion
from webapp.registry.versions import active_version, add_version
from webapp.rollout.chores import discard_model_uploads
from webapp.rollout.models import Activation, Trial
from webapp.tasks.models import Task
from workers.inspection import work

DEFAULT = read_model(find_model("default"))


def changed(**card):
    return model_bytes(replace(DEFAULT, card=DEFAULT.card.model_copy(update=card)))


@pytest.fixture
def administrator(as_role):
    return as_role("administrator")


@pytest.fixture
def blind():
    """A version that reports nothing, so that every board is grade 0."""
    return add_version("blind", changed(thresholds=dict.fromkeys(DEFAULT.card.classes, 1.0)), "Test")


@pytest.fixture
def upload(administrator, run_tasks):
    def send(data, **fields):
        file = SimpleUploadedFile("best.pt", data)
        administrator.post("/admin/models/upload/", {"name": "new", "model_file": file, **fields})
        return run_tasks()[0]

    return send


def inspect(camera, name, **query):
    camera.push(knotty_board().jpeg(), board=name, **query)
    while work():
        pass
    return Board.objects.get(name=name)


def test_an_uploaded_model_becomes_a_version_only_once_a_worker_has_tried_it(upload):
    assert upload(changed(unproven=[])).result == {"version": ModelVersion.objects.get(name="new", active=False).pk}


def test_an_uploaded_file_goes_however_its_check_ended(administrator, upload, django_capture_on_commit_callbacks):
    passed, refused = upload(changed(unproven=[])), upload(b"no model", name="refused")
    for name in ("cancelled", "waiting"):
        administrator.post("/admin/models/upload/", {"name": name, "model_file": SimpleUploadedFile("a.pt", b"x")})
    waiting, cancelled = Task.objects.all()[:2]
    administrator.post(f"/tasks/{cancelled.pk}/cancel/")
    with django_capture_on_commit_callbacks(execute=True):
        discard_model_uploads()
    names = [task.arguments["file"] for task in (passed, refused, cancelled, waiting)]
    assert [default_storage.exists(name) for name in names] == [False, False, False, True]
    assert default_storage.exists(ModelVersion.objects.get(name="new").file.name)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (lambda: changed()[:5000], "is not a Knotline model file, or is damaged"),
        (lambda: model_bytes(replace(DEFAULT, graph=Graph(DEFAULT.graph.xml, b"0"))), "graph is damaged"),
        (lambda: model_bytes(replace(DEFAULT, weights={})), "weights do not fit"),
        (lambda: changed(classes=["crack"], thresholds={"crack": 0.3}), "does not answer with boxes for its 1"),
        (lambda: changed(architecture="other"), "Unknown architecture"),
    ],
)
def test_a_corrupt_model_is_refused_with_the_reason(upload, data, reason):
    assert reason in upload(data()).problem and not ModelVersion.objects.filter(name="new").exists()


def test_an_ultralytics_checkpoint_is_converted_on_a_batch_and_can_then_inspect(upload, add_batch, camera, tmp_path):
    from ultralytics.nn.tasks import OBBModel

    network = OBBModel("yolov8n-obb.yaml", nc=2, verbose=False)
    data = saved_checkpoint(tmp_path / "best.pt", network, train_args={"imgsz": 320}).read_bytes()
    assert "with a labelled batch" in upload(data).problem
    assert upload(data, batch=add_batch(labelled_boards(0)).pk).problem == ""
    version = ModelVersion.objects.get(name="new")
    assert (version.card["architecture"], version.card["classes"]) == ("yolov8n-obb", ["live_knot", "dead_knot"])
    Line.objects.update(model_version=version)
    assert inspect(camera, "B1").model_version == version


def test_a_checkpoint_that_carries_code_is_refused_and_the_code_is_not_run(upload, tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    assert "holds code" in upload(pickle.dumps({"model": Payload()}, 2)).problem and not (tmp_path / "ran").exists()


def test_an_unmeasured_version_needs_confirming_and_one_click_rolls_it_back(administrator, camera, blind):
    assert inspect(camera, "before").grade == "2"
    assertContains(administrator.post(f"/admin/models/{blind.pk}/promote/"), "has not been measured")
    assert active_version() != blind
    administrator.post(f"/admin/models/{blind.pk}/promote/", {"confirmed": "on"})
    assert (inspect(camera, "during").model_version, Board.objects.get(name="before").grade) == (blind, "2")
    for _ in range(2):
        administrator.post(f"/admin/models/changes/{Activation.objects.earliest('pk').pk}/roll-back/")
    assert inspect(camera, "after").grade == "2" and Activation.objects.count() == 2
    assert "Confirmed despite this" in Entry.objects.get(text__startswith="Activated").text
    assertContains(administrator.get(blind.get_absolute_url()), "Rolled back to default")


def test_a_worse_version_needs_confirming_and_a_better_one_does_not(administrator, add_batch, run_tasks):
    add_batch(labelled_boards(*range(6)))
    default, swapped = active_version(), add_version("swapped", changed(classes=DEFAULT.card.classes[::-1]), "Test")
    administrator.post(f"/admin/models/{swapped.pk}/promote/", {"measure": ""})
    run_tasks()
    answer = administrator.post(f"/admin/models/{swapped.pk}/promote/")
    assertContains(answer, "It scores lower")
    assert answer.context["compared"][0].change.verdict == "worse" and active_version() == default
    administrator.post(f"/admin/models/{swapped.pk}/promote/", {"confirmed": "on"})
    administrator.post(f"/admin/models/{default.pk}/promote/")
    assert active_version() == default and Activation.objects.count() == 2


def test_a_version_that_checks_fewer_classes_needs_confirming(administrator, add_batch, run_tasks):
    add_batch(labelled_boards(0))
    url = f"/admin/models/{add_version('fewer', changed(unproven=['resin', 'blue_stain']), 'Test').pk}/promote/"
    administrator.post(url, {"measure": ""})
    run_tasks()
    assertContains(administrator.post(url), "checks fewer classes")
    assert active_version().name == "default"


def test_a_line_can_have_its_own_version(administrator, camera, new_camera, blind):
    other, line = new_camera("other", line_name="Other"), Line.objects.get(name="Other")
    administrator.post(f"/admin/models/{blind.pk}/promote/?line={line.pk}", {"confirmed": "on"})
    assert (inspect(camera, "main").grade, inspect(other, "own").grade) == ("2", "0")
    administrator.post(f"/admin/models/changes/{Activation.objects.get().pk}/roll-back/")
    assert inspect(other, "back").grade == "2"


def test_a_shadow_trial_shows_where_grades_differ_and_changes_none(administrator, camera, blind):
    administrator.post(f"/admin/models/{blind.pk}/shadow/", {"percent": 100})
    assert inspect(camera, "live").grade == "2"
    url = f"/admin/models/trials/{Trial.objects.get().pk}/"
    assertContains(administrator.get(url), "2 → 0: 1")
    administrator.post(url)
    inspect(camera, "later")
    assert Trial.objects.get().grades.count() == 1


def test_a_lot_is_inspected_again_except_for_what_was_reviewed(administrator, camera, blind, run_tasks):
    reviewed = inspect(camera, "reviewed", lot="L1")
    edit = administrator.get(f"/boards/{reviewed.pk}/?review").context["editor"]
    body = {"version": edit["version"], "sides": {"top": edit["sides"]["top"]["defects"]}}
    administrator.post(edit["url"], body, "application/json")
    inspect(camera, "plain", lot="L1")
    url = administrator.post(f"/admin/models/{blind.pk}/inspect-again/", {"lot": "l1"}).url
    run_tasks()
    inspect(camera, "other lot", lot="L2")
    assert dict(Board.objects.values_list("name", "grade")) == {"reviewed": "2", "plain": "0", "other lot": "2"}
    assertContains(administrator.get(url), "Finished: 1 board")


def test_reference_images_are_refused_as_training_data_under_any_name(administrator, add_batch, run_tasks):
    files = labelled_boards(0, 1)
    reference = add_batch(files, name="Held out")
    pixels = cv2.imdecode(np.frombuffer(files["images/B1.jpg"], np.uint8), cv2.IMREAD_COLOR)
    mirrored = encoded(cv2.resize(pixels[:, ::-1], (320, 640)))
    copy = {"images/other.png": mirrored, "labels/other.txt": files["labels/B1.txt"]}
    training = add_batch(labelled_boards(2, 3) | copy, purpose="training")
    asked = {"parent": active_version().pk, "minutes": 1, "name": "tuned"}
    assertContains(administrator.post("/admin/models/fine-tune/", asked | {"batches": reference.pk}), "never are")
    administrator.post("/admin/models/fine-tune/", asked | {"batches": training.pk})
    problem = run_tasks()[0].problem
    assert "1 of these" in problem and "images/other.png" in problem and "images/B1.jpg of “Held out”" in problem


def test_a_version_is_not_vouched_for_by_images_that_it_learnt_from(administrator, add_batch, run_tasks, monkeypatch):
    training = add_batch(labelled_boards(0, 1), purpose="training")

    def train_while_the_batch_is_deleted(parent, *_):
        administrator.post(f"/batches/{training.pk}/delete/")
        return replace(parent, card=parent.card.model_copy(update={"training": {}}))

    monkeypatch.setattr("detection.training.fine_tune.fine_tune", train_while_the_batch_is_deleted)
    asked = {"parent": active_version().pk, "minutes": 1, "name": "tuned", "batches": training.pk}
    administrator.post("/admin/models/fine-tune/", asked)
    tuned = ModelVersion.objects.get(pk=run_tasks()[0].result["version"])
    evaluation = evaluate(add_batch(labelled_boards(1, 2)), tuned, None)
    run_tasks()
    assertContains(administrator.get(evaluation.get_absolute_url()), "trained on 1 of these images")
    assertContains(administrator.get(f"/admin/models/{tuned.pk}/promote/"), "has not been measured")
