import pytest
from axes.models import AccessAttempt
from django.contrib import admin
from pytest_django.asserts import assertContains

from tests.support import knotty_board
from webapp.accounts.first_user import setup_path
from webapp.accounts.models import User
from webapp.boards.models import Board
from webapp.intake.models import Camera
from webapp.registry.models import ModelVersion
from workers.inspection import work

ROLES = ["manager", "qa", "administrator"]
PASSWORDS = {"password1": "plank and knot 7", "password2": "plank and knot 7"}
LEAST_ROLE = {
    "manager": ["/", "/boards/", "/boards/{board}/", "/boards/{board}/top.jpg", "/password/"],
    "qa": ["/uploads/", "/uploads/{upload}/", "/uploads/{upload}/sample.jpg", "/uploads/{upload}/delete/"],
    "administrator": [
        f"/admin/{model}/{page}"
        for model in ("accounts/user", "boards/line", "boards/lot", "intake/camera", "registry/modelversion")
        for page in ("", "add/")
    ],
}


@pytest.mark.parametrize("role", [None, *ROLES])
def test_each_page_opens_for_its_roles_only(role, as_role, client, drop, confirm):
    confirm(upload := drop({"a.jpg": knotty_board().jpeg()}))
    work()
    visitor = as_role(role) if role else client
    for least, urls in LEAST_ROLE.items():
        for url in urls:
            answer = visitor.get(url.format(board=Board.objects.get().pk, upload=upload.pk), follow=True)
            if role is None:
                assert answer.request["PATH_INFO"] == "/login/", url
            else:
                assert answer.status_code == (200 if ROLES.index(role) >= ROLES.index(least) else 403), url


@pytest.mark.parametrize("url", ["/uploads/new/", "/uploads/1/files/", "/uploads/1/delete/", "/boards/1/retry/"])
def test_a_manager_changes_nothing(as_role, url):
    assert as_role("manager").post(url).status_code == 403


def test_the_setup_link_creates_one_administrator_and_then_stops_working(client):
    link = setup_path()
    assert client.get(link[:-3] + "/").status_code == 404
    assert client.post(link, {"username": "first", **PASSWORDS}, follow=True).context["user"].is_staff
    assert client.post(link, {"username": "second", **PASSWORDS}).status_code == 404
    assert [user.username for user in User.objects.all()] == ["first"]


def test_an_administrator_adds_users_and_a_demoted_one_loses_the_admin(as_role):
    administrator = as_role("administrator")
    administrator.post("/admin/accounts/user/add/", {"username": "new", "role": "administrator", **PASSWORDS})
    user = User.objects.get(username="new", is_staff=True)
    assert user.check_password(PASSWORDS["password1"])
    administrator.post(f"/admin/accounts/user/{user.pk}/change/", {"username": "new", "role": "qa", "is_active": "on"})
    assert User.objects.filter(username="new", is_staff=False, is_superuser=False).exists()


def test_guessing_passwords_locks_the_name_until_an_administrator_lifts_that(client, as_role):
    User.objects.create_user("qa", password="right")
    for _ in range(10):
        client.post("/login/", {"username": "qa", "password": "wrong"})
    assertContains(
        client.post("/login/", {"username": "qa", "password": "right"}), "Too many attempts", status_code=429
    )
    administrator, page = as_role("administrator"), "/admin/axes/accessattempt/"
    assertContains(administrator.get(page), 'locked_out">Yes')
    administrator.post(page, {"action": "unlock", "_selected_action": AccessAttempt.objects.get().pk})
    assert client.post("/login/", {"username": "qa", "password": "right"}).status_code == 302


def test_the_admins_index_leads_to_every_list_that_has_no_tab(as_role):
    administrator = as_role("administrator")
    index = administrator.get("/admin/")
    for model in set(admin.site._registry) - {Camera, ModelVersion}:
        assertContains(index, url := f"/admin/{model._meta.app_label}/{model._meta.model_name}/")
        assert administrator.get(url, follow=True).status_code == 200
