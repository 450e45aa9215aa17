import html
import io
import re
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from detection.grading.reshaping import with_grades
from detection.labels.reading import read_labels
from tests.support import SCALE_OPTIONS, labelled_boards, zipped
from webapp.boards.models import Board
from webapp.evaluation.evaluations import evaluate
from webapp.evaluation.latest import latest_accuracy
from webapp.evaluation.models import Batch, Evaluation
from webapp.grades.models import RuleSetVersion
from webapp.grades.presets import default_rule_set
from webapp.registry.models import ModelVersion
from webapp.registry.versions import active_version

FILES = labelled_boards(*range(6))


def counts_and_links(page, section):
    part = page.split(f'id="{section}"')[1].split("</table>")[0]
    return [(int(count), html.unescape(url)) for url, count in re.findall(r'<a href="([^"]+)">(\d+)</a>', part)]


def test_a_batch_gives_the_commands_figures_and_stays_out_of_the_statistics(qa, add_batch, knotline, tmp_path):
    (tmp_path / "set.zip").write_bytes(zipped(FILES))
    evaluation = add_batch({"set.zip": zipped(FILES)}).evaluations.get()
    for overlap in ("polygon", "probiou", "coco"):
        (printed,) = knotline("evaluate", tmp_path / "set.zip", *SCALE_OPTIONS, "--overlap", overlap, "--json").lines
        stored = evaluation.reports[overlap] | {"grades": evaluation.grades, "unlabelled_images": 0}
        assert printed == {key: value for key, value in stored.items() if key != "ap50_draws"}
        assertContains(qa.get(evaluation.get_absolute_url(), {"overlap": overlap}), f"{printed['map50']:.3f}")
    assert not Board.objects.exists() and latest_accuracy(active_version()).map50 == evaluation.map50


def test_every_count_opens_as_many_defects_or_boards(qa, add_batch):
    evaluation = add_batch(FILES | {"grades.csv": "board,grade\nB0,0\nB1,4"}).evaluations.get()
    page = qa.get(evaluation.get_absolute_url()).text
    cells = [cell for section in ("scores", "confusion", "grades") for cell in counts_and_links(page, section)]
    assert len(cells) > 8 and "against human grades" in page
    for count, url in cells:
        assert qa.get(url).context["page"].paginator.count == count, url
    for url in set(re.findall(r'href="(/quality/\d+/[^"]+)"', page)):
        assert qa.get(html.unescape(url)).status_code == 200, url


def test_unknown_class_names_must_be_mapped(drop_batch, confirm_batch):
    batch = drop_batch(labelled_boards(*range(6), names=("Totast", "Ast", "knot with crack", "knot hole")))
    assertContains(confirm_batch(batch), "“totast”")
    assert batch.confirmed_at is None
    confirm_batch(batch, class_0="ast", class_1="dead_knot")
    classes = batch.evaluations.get().report().classes
    assert classes["dead_knot"].ap50 > 0.7 and classes["ast"].ap50 == 0


def test_labels_without_class_names_ask_for_them(qa, drop_batch, run_tasks):
    batch = drop_batch({name: data for name, data in FILES.items() if name != "classes.txt"})
    assertContains(qa.post(batch.get_absolute_url(), {"names": "dead knot"}), "and here are 1")
    qa.post(batch.get_absolute_url(), {"names": "Dead knot\r\nlive knot\r\n\r\ncracked knot\r\nknot hole"})
    run_tasks()
    assertContains(qa.get(batch.get_absolute_url()), "6 labelled images")


def test_a_bad_file_is_named_and_can_be_dropped_again(qa, drop_batch, confirm_batch):
    batch = drop_batch(FILES | {"labels/B0.txt": "0 one two", "images/B1.jpg": b"GIF", "more.zip": b"PK"})
    assert batch.image_count == 4 and len(batch.problems) == 3
    batch = drop_batch({name: FILES[name] for name in ("labels/B0.txt", "images/B1.jpg")}, batch)
    assert batch.image_count == 6
    assertContains(confirm_batch(batch, grades_file=SimpleUploadedFile("grades.csv", b"a,b\n1,2")), "grades.csv")
    assertContains(qa.get(drop_batch({"a.jpg": FILES["images/B0.jpg"]}).get_absolute_url()), "No image has labels")


@pytest.mark.parametrize("kind", ["yolo", "yolo-obb", "coco"])
def test_a_batch_or_a_selection_is_exported(qa, add_batch, tmp_path, kind):
    batch = add_batch(FILES)
    evaluation = batch.evaluations.get()
    selected = evaluation.findings.filter(overlap="polygon", label_class="dead_knot", size_bin=2).values("image")
    urls = {
        f"/batches/{batch.pk}/export/?export={kind}": 6,
        f"/quality/{evaluation.pk}/defects/?label=dead_knot&size=2&export={kind}": selected.distinct().count(),
    }
    for url, images in urls.items():
        zipfile.ZipFile(io.BytesIO(b"".join(qa.get(url).streaming_content))).extractall(tmp_path / str(images))
        assert len(read_labels(tmp_path / str(images)).samples) == images
    whole = read_labels(tmp_path / "6")
    assert sum(len(one.classes) for one in whole.samples) == sum(batch.label_counts.values())
    assert whole.classes == ["live_knot", "dead_knot", "knot_with_crack", "missing_knot"]


def test_saved_thresholds_make_a_new_version_and_leave_the_old_one(qa, add_batch, run_tasks):
    first = add_batch(FILES).evaluations.get()
    doubling = qa.post(f"/quality/{first.pk}/thresholds/", {"threshold-dead_knot": "0.1"}, follow=True)
    assertContains(doubling, "between 0.2 and 0.99")
    qa.post(f"/quality/{first.pk}/thresholds/", {"threshold-dead_knot": "0.99"})
    run_tasks()
    second = Evaluation.objects.latest("pk")
    assert (second.version.parent, second.version.active) == (active_version(), False)
    assert second.report().classes["dead_knot"].recall == 0 < first.report().classes["dead_knot"].recall
    assertContains(qa.get(second.get_absolute_url(), {"beside": first.pk}), "No clear difference")
    assertContains(qa.get("/quality/"), str(second.version))
    assert ModelVersion.objects.get(active=True).card["thresholds"]["dead_knot"] < 0.99


def test_deleting_a_batch_removes_its_files(qa, add_batch, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        batch = add_batch(labelled_boards(0))
        names = [image.file.name for image in batch.images.all()]
        assert all(map(default_storage.exists, names))
        qa.post(f"/batches/{batch.pk}/delete/")
    assert not Batch.objects.exists() and not any(map(default_storage.exists, names))


def test_a_reading_that_was_cut_off_leaves_no_files(
    drop_batch, confirm_batch, monkeypatch, django_capture_on_commit_callbacks
):
    with monkeypatch.context() as broken:
        broken.setattr("workers.background.read_batch._human_grades", None)  # after the images are stored
        batch = drop_batch(labelled_boards(0))
    assert batch.task.state == "failed"
    with django_capture_on_commit_callbacks(execute=True):
        confirm_batch(drop_batch(labelled_boards(0), batch))
    (left,) = default_storage.listdir(f"batches/{batch.pk}")[1]
    assert batch.images.get().file.name.endswith(left)


def test_a_damaged_member_of_a_zip_file_costs_only_itself(drop_batch):
    damaged = bytearray(zipped(FILES))
    damaged[1000:1010] = bytes(10)  # inside the first image
    batch = drop_batch({"set.zip": bytes(damaged)})
    assert batch.image_count == 5 and batch.problems[0].startswith("set.zip, images/B0.jpg: The file is damaged")


def test_a_batch_cannot_fill_the_room_that_is_kept_free(qa, settings):
    settings.MIN_FREE_GB = 1e9
    answer = qa.post(qa.post("/batches/new/").json()["files_url"], {"files": SimpleUploadedFile("a.txt", b"0")})
    assertContains(answer, "GB free", status_code=422)


def test_an_evaluation_that_was_cut_off_counts_each_defect_once(add_batch, run_tasks):
    batch = add_batch(labelled_boards(0))
    evaluation = batch.evaluations.get()
    counts = evaluation.findings.count(), evaluation.graded_boards.count()
    batch.evaluations.update(finished_at=None)
    evaluate(batch, active_version(), None)
    assert run_tasks()[0].state == "done" and batch.evaluations.get().finished_at
    assert (evaluation.findings.count(), evaluation.graded_boards.count()) == counts > (0, 0)


def test_graded_boards_are_listed_under_rules_with_the_most_grades(qa, add_batch):
    many = with_grades(default_rule_set().rules, [(f"G{at}", 0) for at in range(50)]).model_dump(mode="json")
    rules = RuleSetVersion.objects.create(name="own/many", version=1, definition=many)
    evaluation = add_batch(labelled_boards(0), rule_set=rules.pk).evaluations.get()
    assert qa.get(f"/quality/{evaluation.pk}/boards/").context["page"].paginator.count == 1
