from dataclasses import replace

from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from detection.model_file import find_model, read_model, write_model
from tests.support import knotty_board
from webapp.boards.models import Board
from webapp.registry.models import ModelVersion
from workers.inspection import work

URL = "/admin/registry/modelversion/"


def test_an_activated_version_inspects_new_boards_and_old_results_keep_theirs(as_role, camera, tmp_path):
    administrator, model = as_role("administrator"), read_model(find_model("default"))
    blind = model.card.model_copy(update={"thresholds": dict.fromkeys(model.card.classes, 1.0)})
    write_model(replace(model, card=blind), tmp_path / "blind")
    camera.push(knotty_board().jpeg(), board="before")
    work()
    administrator.post(
        f"{URL}add/", {"name": "blind", "model_file": SimpleUploadedFile("m", (tmp_path / "blind").read_bytes())}
    )
    version = ModelVersion.objects.get(name="blind", active=False)
    assertContains(administrator.get(f"{URL}{version.pk}/change/"), "dead knot: from confidence 1.0")
    administrator.post(URL, {"action": "use", "_selected_action": version.pk})
    camera.push(knotty_board().jpeg(), board="after")
    work()
    assert list(Board.objects.order_by("pk").values_list("model_version__name", "grade")) == [
        ("default", "2"),
        ("blind", "0"),
    ]


def test_a_file_that_is_no_model_is_refused(as_role):
    answer = as_role("administrator").post(
        f"{URL}add/", {"name": "bad", "model_file": SimpleUploadedFile("best.pt", b"PK")}
    )
    assertContains(answer, "best.pt is not a Knotline model file")
