import io
from unittest.mock import DEFAULT, Mock, patch

import cv2
import pytest
from django.core.files.storage import default_storage
from pytest_django.asserts import assertContains

from tests.support import encoded, knotty_board, zipped
from webapp.analytics import totals
from webapp.analytics.models import CountedLot
from webapp.boards.models import Board, Lot
from webapp.grades.models import RuleSetVersion
from webapp.intake import uploads
from webapp.intake.models import Camera, Upload
from webapp.tasks import queue
from workers.background import receive_upload
from workers.inspection import work


def frames_named(pattern, seed=1):
    return {pattern.format(number): data for number, data in enumerate(knotty_board(seed).frames(70), 1)}


def test_files_count_only_after_their_grouping_is_confirmed(qa, drop, confirm):
    upload = drop(
        frames_named("B17_top_{}.jpg") | frames_named("B17_BOTTOM_{}.JPG", 2) | {"дошка 7 é.JPG": knotty_board().jpeg()}
    )
    assertContains(qa.get(upload.get_absolute_url()), "26 images make 2 boards")
    assert not Board.objects.exists()
    confirm(upload, supplier="North", species="Spruce")
    confirm(upload)
    assertContains(qa.get(upload.get_absolute_url()), "0 of 2 done")
    work()
    assertContains(qa.get(upload.get_absolute_url()), "Finished: 2 boards")
    found = Board.objects.order_by("pk").values_list("name", "grade", "at_best", "incomplete", "lot__supplier")
    assert list(found) == [("B17", "2", False, False, "North"), ("дошка 7 é", "2", True, False, "North")]


def test_each_bad_file_is_listed_with_its_reason_and_the_rest_go_on(qa, drop):
    good = knotty_board().jpeg()
    bad = {
        "cut.jpg": good[:9000],
        "empty.png": b"",
        "notes.pdf": b"%PDF",
        "up.zip": zipped({"../x.jpg": good}),
        "cut.zip": b"PK",
    }
    upload = drop({"good.jpg": good, "good.txt": b"0 0.5 0.5 0.1 0.1", ".DS_Store": b"x", **bad})
    page = qa.get(upload.get_absolute_url())
    for text in (
        "5 files rejected",
        "image is cut short",
        "is empty",
        "not a readable",
        "outside its folder",
        "1 image makes 1 board",
    ):
        assertContains(page, text)


def test_a_zip_as_people_make_it_gives_the_same_board(drop, confirm):
    clutter = {"__MACOSX/scans/._B17_top_1.jpg": b"x", "scans/Thumbs.db": b"x"}
    upload = drop({"Lot.ZIP": zipped(frames_named("scans\\B17_top_{}.jpg") | clutter)})
    confirm(upload)
    work()
    assert not upload.files.exclude(problem="").exists()
    assert list(Board.objects.values_list("name", "grade", "length_mm")) == [("B17", "2", pytest.approx(800, abs=2))]


@pytest.mark.parametrize("number", [1, 5, 13])
def test_a_rejected_frame_leaves_its_board_incomplete(drop, confirm, number):
    confirm(drop(frames_named("B17_top_{}.jpg") | {f"B17_top_{number}.jpg": b"broken"}))
    work()
    assert Board.objects.get().incomplete


def test_the_user_can_choose_another_grouping(qa, drop, confirm):
    upload = drop(frames_named("B17_{}.jpg"))
    assertContains(qa.get(upload.get_absolute_url()), "make 13 boards")
    confirm(upload, mode="numbered")
    assert Board.objects.get().name == "B17"


def test_the_scale_may_come_from_a_saved_camera(drop, confirm, camera):
    confirm(drop({"a.jpg": knotty_board().jpeg()}), scale_source="camera", camera=camera.camera.pk, mm_per_px_x="1")
    work()
    assert (Board.objects.get().width_mm, Board.objects.get().line) == (pytest.approx(150, abs=1), camera.camera.line)


@pytest.mark.parametrize(
    ("stretch", "details"),
    [
        (1, {"scale_source": "size", "known_length_mm": "800 mm"}),
        (1.5, {"scale_source": "width", "square_pixels": "on"}),
    ],
)
def test_the_scale_may_come_from_the_boards_size(drop, confirm, stretch, details):
    image = encoded(cv2.resize(knotty_board().pixels, None, fx=1, fy=stretch))
    confirm(drop({"a.png": image}), mm_per_px_x="", known_width_mm="150", **details)
    work()
    board = Board.objects.get()
    assert ((board.length_mm, board.width_mm), board.grade) == (pytest.approx((800, 150), rel=0.01), "2")


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ({"mm_per_px_y": ""}, "Needed for the scale"),
        ({"scale_source": "width", "known_width_mm": "150"}, "Needed for the scale"),
        ({"length_mm": "4,800"}, "thousands separator"),
        ({"mm_per_px_x": "nan"}, "Enter a number"),
        ({"lot": "known", "supplier": "South"}, "already has North"),
    ],
)
def test_a_faulty_form_says_why_and_keeps_the_files(drop, confirm, details, message):
    Lot.objects.create(name="Known", supplier="North")
    upload = drop({"a.jpg": knotty_board().jpeg()})
    assertContains(confirm(upload, **details), message)
    assert (Board.objects.count(), upload.files.count()) == (0, 1)


@pytest.mark.parametrize(
    ("nominal", "flagged"), [({"width_mm": 140}, False), ({"width_mm": 135}, True), ({"length_mm": 900}, True)]
)
def test_a_board_over_a_tenth_off_its_nominal_size_is_flagged(qa, drop, confirm, nominal, flagged):
    confirm(drop({"a.jpg": knotty_board().jpeg()}), **nominal)
    work()
    assert ("More than 10% off" in qa.get(Board.objects.get().get_absolute_url()).text) == flagged


def test_the_lots_rule_set_grades_its_boards(drop, confirm):
    gost = RuleSetVersion.objects.get(name="gost-8486")
    confirm(drop({"a.jpg": knotty_board().jpeg()}), rule_set=gost.pk)
    work()
    assert Board.objects.get().rule_set == gost


def test_uploading_the_same_images_again_is_pointed_out(qa, drop, confirm):
    confirm(drop({"a.jpg": knotty_board().jpeg()}))
    assertContains(qa.get(drop({"b.jpg": knotty_board().jpeg()}).get_absolute_url()), "in an earlier upload")


def test_deleting_an_upload_removes_its_boards_and_files(qa, drop, confirm, django_capture_on_commit_callbacks):
    upload = drop({"a.jpg": knotty_board().jpeg()})
    confirm(upload)
    name = upload.files.get().file.name
    qa.get(f"/uploads/{upload.pk}/delete/")
    assert default_storage.exists(name)
    with django_capture_on_commit_callbacks(execute=True):
        qa.post(f"/uploads/{upload.pk}/delete/")
    assert not (Board.objects.exists() or Lot.objects.exists() or default_storage.exists(name))


@pytest.fixture
def large(drop, monkeypatch):
    """Five boards of two frames, which are made two at a time."""
    monkeypatch.setattr(uploads, "FILES_AT_ONCE", 4)
    return drop({f"{name}_top_{at}.jpg": knotty_board().frames(500)[at] for name in "ABCDE" for at in (0, 1)})


def test_a_large_uploads_boards_are_made_once_each_though_the_worker_stops(qa, large, confirm, camera, run_tasks):
    Camera.objects.update(mirrored=True)
    confirm(large, scale_source="camera", camera=camera.camera.pk)
    page = qa.get(large.get_absolute_url()).text
    assert "Making boards of the files" in page and "Finished" not in page
    with pytest.raises(KeyboardInterrupt):
        receive_upload.run(task := queue.claim(["quick"]), Mock(side_effect=KeyboardInterrupt))
    assert Board.objects.count() == 2
    queue.release(task)
    assert [task.state for task in run_tasks()] == ["done"]
    work(60)
    made = Board.objects.order_by("pk").values_list("name", "grade", "line", "sides__mirrored")
    assert list(made) == [(name, "2", camera.camera.line_id, True) for name in "ABCDE"]
    assert "Finished: 5 boards" in qa.get(large.get_absolute_url()).text


def test_deleting_a_large_upload_stops_the_making_of_its_boards(large, confirm):
    confirm(large)
    receive_upload.run(queue.claim(["quick"]), lambda share: uploads._delete_some(large.pk))
    assert not Board.objects.exists()


def test_a_deletion_that_is_cut_short_leaves_whole_boards_and_can_be_finished(drop, confirm, monkeypatch):
    confirm(upload := drop({f"{name}.jpg": knotty_board(seed).jpeg() for seed, name in enumerate("abc")}))
    work(60)
    monkeypatch.setattr(uploads, "DELETED_AT_ONCE", 2)
    with patch.object(totals, "count", wraps=totals.count, side_effect=[DEFAULT, OSError]), pytest.raises(OSError):
        uploads.delete(upload.pk)
    assert (Board.objects.count(), CountedLot.objects.get().boards, upload.files.count()) == (1, 1, 3)
    uploads.delete(upload.pk)
    assert not (Board.objects.exists() or Upload.objects.exists() or CountedLot.objects.exclude(boards=0).exists())


def test_files_that_arrive_after_confirming_are_refused_and_not_silently_kept(drop, confirm):
    confirm(upload := drop({"a.jpg": knotty_board().jpeg()}))
    with pytest.raises(uploads.UploadClosedError):
        uploads.add_files(upload, [("b.jpg", io.BytesIO(knotty_board(2).jpeg()))])
    assert upload.files.count() == 1


def test_correcting_a_lots_size_clears_its_boards_flags(as_role, drop, confirm):
    confirm(drop({"a.jpg": knotty_board().jpeg()}), width_mm=100)
    work()
    assert Board.objects.get().off_size
    as_role("administrator").post(f"/admin/boards/lot/{Lot.objects.get().pk}/change/", {"name": "L1", "width_mm": 150})
    assert not Board.objects.get().off_size
