import re

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from tests.support import empty_belt, encoded, knotty_board
from webapp.audit.models import Entry
from webapp.boards.models import Board
from webapp.intake.models import Camera
from workers.inspection import work

FORM = {"name": "top", "line": "Planer", "length_axis": "y", "keep_days": "30"}


@pytest.fixture
def administrator(as_role):
    return as_role("administrator")


def test_a_new_cameras_token_is_shown_once_and_its_changes_are_audited(administrator):
    page = administrator.post("/admin/cameras/add/", FORM | {"sides": ["top"], "advance_mm": "-4,2"}, follow=True)
    (token,) = set(re.findall(r"kl_\w+", page.text))
    camera = Camera.with_token(token)
    assert (camera.line.name, camera.keep_days, camera.advance_mm, camera.scale) == ("Planer", 30, -4.2, None)
    assertNotContains(administrator.get(camera.get_absolute_url()), token)
    administrator.post(f"/admin/cameras/{camera.pk}/edit/", FORM | {"line": "Saw", "keep_days": "ever"})
    administrator.post(f"/admin/cameras/{camera.pk}/token/", {"revoke": ""})
    camera.refresh_from_db()
    assert (camera.line.name, camera.keep_days, camera.token_sha256) == ("Saw", None, "")
    revoked, edited, added = (entry.text for entry in Entry.objects.all()[:3])
    assert "Revoked" in revoked and "keep_days from 30 to none" in edited and "kept for 30 days" in added


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"keep_days": ""}, "keep_days"),
        ({"mm_per_px_x": "0.1"}, "mm_per_px_y"),
        ({"name": "camera"}, "name"),
        ({"name": "Camera"}, "name"),
        ({"folder": "relative"}, "folder"),
    ],
)
def test_a_fault_in_the_form_is_marked(administrator, camera, change, field):
    assert list(administrator.post("/admin/cameras/add/", FORM | change).context["form"].errors) == [field]


def test_a_folder_may_not_touch_the_data_folder_or_another_cameras(administrator, configure, settings, tmp_path):
    for name in ("ours/data/files", "theirs/inner"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "ours/data")
    settings.DATA_DIR = tmp_path / "ours/data"
    configure(folder=str(tmp_path / "theirs"))
    for name in ("ours", "ours/data/files", "link", "theirs/inner"):
        assertContains(administrator.post("/admin/cameras/add/", FORM | {"folder": tmp_path / name}), "must not lie in")


def test_boards_wait_for_a_scale_and_are_inspected_once_the_camera_is_calibrated(
    administrator, camera, configure, run_tasks
):
    configure(mm_per_px_x=None, mm_per_px_y=None)
    (url,) = set(camera.push_frames(knotty_board().frames()))
    work()
    assert camera.read(url)["grade"] is None and "no scale yet" in camera.read(url)["problem"]
    set_up = f"/admin/cameras/{camera.camera.pk}/set-up/"
    known = {"side": administrator.get(set_up).context["side"].pk, "known_width_mm": "150"}
    assertContains(administrator.post(set_up, known), "Needed unless the pixels are square")
    assertContains(administrator.post(set_up, known | {"known_length_mm": "800"}, follow=True), "Measured")
    run_tasks()
    work()
    board, scale = Board.objects.get(), Camera.objects.get().scale
    assert (board.status, board.grade, board.problem) == ("done", "2", "")
    assert (scale.x, scale.y) == pytest.approx((0.4, 0.6), rel=0.01) and board.sides.get().scale == scale


def test_a_change_to_a_camera_reaches_no_past_board(camera, configure):
    camera.push(knotty_board().jpeg())
    configure(mirrored=True, bayer="GB", mm_per_px_x=1)
    work()
    assert Board.objects.get().width_mm == pytest.approx(150, abs=1)


def test_the_set_up_page_shows_an_image_in_which_no_board_is_found(administrator, camera):
    camera.push(encoded(empty_belt()))
    page = administrator.get(f"/admin/cameras/{camera.camera.pk}/set-up/")
    assert "No board found" in page.text and "data:image/jpeg" in page.text


def test_a_pattern_is_tried_before_it_is_saved(administrator, camera):
    page, form = f"/admin/cameras/{camera.camera.pk}/", {"name_pattern": "{lot}-{board}", "example": "L7-<b>.jpg"}
    assertContains(administrator.get(page + "try-pattern/", form), "<dd>&lt;b&gt;</dd>")
    assertContains(administrator.post(page + "set-up/", {"name_pattern": "{plank}"}), "is not one of")
    assert Camera.objects.get().name_pattern == ""
    administrator.post(page + "set-up/", form)
    assert Camera.objects.get().name_pattern == "{lot}-{board}"


def test_a_deleted_camera_leaves_its_boards_and_can_push_no_more(administrator, camera):
    camera.push(knotty_board().jpeg())
    answer = administrator.post(f"/admin/intake/camera/{camera.camera.pk}/delete/", {"post": "yes"}, follow=True)
    assert "Its boards and scans are kept" in answer.text and Board.objects.get().sides.get().scans.get().file
    assert camera.push(knotty_board(2).jpeg()).status_code == 401
