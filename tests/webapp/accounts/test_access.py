from axes.models import AccessAttempt
from django.contrib import admin
from pytest_django.asserts import assertContains

from webapp.accounts.first_user import setup_path
from webapp.accounts.models import User
from webapp.intake.models import Camera
from webapp.registry.models import ModelVersion

PASSWORDS = {"password1": "plank and knot 7", "password2": "plank and knot 7"}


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
