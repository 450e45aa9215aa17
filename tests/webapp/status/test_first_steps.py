import re

from tests.support import knotty_board
from webapp.intake.models import Camera


def ticked(client):
    steps = re.findall(r'<li id="step-(\w+)">(.*?)</li>', client.get("/admin/first-steps/").text, re.DOTALL)
    return {name for name, text in steps if ">Done<" in text}


def test_a_step_is_ticked_once_it_is_done(as_role, new_camera):
    administrator = as_role("administrator")
    assert ticked(administrator) == set()
    as_role("qa")
    new_camera()
    assert ticked(administrator) == {"users", "camera"}


def test_a_board_counts_only_once_it_is_inspected(as_role, camera):
    camera.push_frames(knotty_board().frames())
    assert "board" not in ticked(as_role("administrator"))


def test_a_camera_without_a_scale_leads_to_its_calibration(as_role, camera):
    Camera.objects.update(mm_per_px_x=None, mm_per_px_y=None)
    administrator = as_role("administrator")
    assert "camera" not in ticked(administrator)
    assert f"/admin/cameras/{camera.camera.pk}/set-up/" in administrator.get("/admin/first-steps/").text
