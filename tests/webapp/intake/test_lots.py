from pytest_django.asserts import assertContains

from tests.support import knotty_board
from webapp.boards.models import Board, Lot


def start(camera, **lot):
    return camera.http.post("/api/v1/lots", lot, "application/json")


def lots():
    return list(Board.objects.order_by("pk").values_list("lot__name", flat=True))


def test_boards_join_the_lot_that_was_current_when_they_began(camera, qa, as_role):
    line, frames = f"/lines/{camera.camera.line_id}/", knotty_board().frames()
    qa.post(line + "next-lot/", {"lot": "L1", "supplier": "North", "thickness_mm": "22,5"})
    camera.push_frames(frames, [0], board="A")
    assertContains(as_role("manager").get("/lines/"), "North")
    assert start(camera, name="L2", width_mm=150).json()["width_mm"] == 150
    camera.push_frames(frames, [1, 2], board="A")
    camera.push(frames[0], board="B")
    camera.push(frames[0], board="C", lot="l1")
    qa.post(line + "end-lot/")
    camera.push(frames[0], board="D")
    assert lots() == ["L1", "L2", "L1", None] and Lot.objects.get(name="L1").thickness_mm == 22.5


def test_a_lot_that_one_camera_names_wins_over_the_lines(camera):
    start(camera, name="L1")
    camera.push(knotty_board().jpeg(), board="A")
    camera.push(knotty_board().jpeg(), board="A", side="bottom", lot="L9")
    assert lots() == ["L9"]


def test_a_token_starts_a_lot_on_its_own_line_only(camera, new_camera):
    start(camera, name="L1")
    assert camera.http.get("/api/v1/lots/current").json()["name"] == "L1"
    assert new_camera("other", line_name="Line 2").http.get("/api/v1/lots/current").status_code == 404


def test_a_known_lot_gains_details_but_is_not_contradicted(camera):
    start(camera, name="L1", supplier="North")
    assert start(camera, name="l1", species="Pine").json()["supplier"] == "North"
    answer = start(camera, name="L1", supplier="South")
    assert answer.status_code == 422 and "already has North" in answer.json()["detail"]
    assert list(Lot.objects.values_list("supplier", "species")) == [("North", "Pine")]


def test_letter_case_is_ignored_beyond_ascii_too(camera):
    for name in ("Šumava (č. 1)", "šUMAVA (Č. 1)", "Šumava (č, 1)"):
        start(camera, name=name)
    assert list(Lot.objects.values_list("name", flat=True)) == ["Šumava (č, 1)", "Šumava (č. 1)"]


def test_a_lot_can_be_deleted_only_while_it_has_no_boards(as_role, camera):
    camera.push(knotty_board().jpeg(), lot="Used")
    Lot.objects.create(name="Empty")
    for lot in Lot.objects.all():
        as_role("administrator").post(f"/admin/boards/lot/{lot.pk}/delete/", {"post": "yes"})
    assert [lot.name for lot in Lot.objects.all()] == ["Used"]
