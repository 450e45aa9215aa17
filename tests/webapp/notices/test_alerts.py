import json
from datetime import timedelta

import pytest
from django.db.models import F
from django.template.loader import render_to_string

from webapp.notices.alerts import SAME_EPISODE, set_alert
from webapp.notices.models import Alert, Delivery, Recipient, Webhook


@pytest.fixture
def _listeners():
    Recipient.objects.create(email="alerts@mill.example")
    Recipient.objects.create(email="reports@mill.example", alerts=False, shift_reports=True)
    Webhook.objects.create(name="pager", url="http://127.0.0.1/", alerts=True, boards=False)
    Webhook.objects.create(name="sorter", url="http://127.0.0.1/")


def test_nothing_is_queued_until_someone_is_listed():
    set_alert("silent", "top", "Camera top is silent.")
    assert (Alert.objects.count(), Delivery.objects.count()) == (1, 0)


@pytest.mark.usefixtures("_listeners")
def test_an_episode_is_sent_once_though_it_flaps(settings):
    settings.SITE_URL = "https://knotline.example"
    for text in ("Silent for\n5 minutes.", "Silent for 6 minutes.", None, None, "Silent again."):
        set_alert("silent", "top", text, "/status/")
        assert Alert.objects.filter(closed_at=None).count() == bool(text)
    assert Alert.objects.get().text == "Silent again."
    email, call = Delivery.objects.get(webhook=None), Delivery.objects.get(webhook__isnull=False)
    assert (email.email, email.subject) == ("alerts@mill.example", "Knotline: Silent for 5 minutes.")
    assert call.webhook.name == "pager"
    assert json.loads(call.body)["data"]["url"] == "https://knotline.example/status/"


@pytest.mark.usefixtures("_listeners")
def test_trouble_that_returns_much_later_or_elsewhere_is_a_new_episode():
    set_alert("silent", "top", "Silent.")
    set_alert("silent", "top", None)
    Alert.objects.update(closed_at=F("closed_at") - SAME_EPISODE - timedelta(seconds=1))
    set_alert("silent", "top", "Silent.")
    set_alert("silent", "bottom", "Silent.")
    assert (Alert.objects.count(), Delivery.objects.count()) == (3, 6)


@pytest.mark.usefixtures("_listeners")
def test_no_email_is_queued_without_a_mail_server(settings):
    settings.EMAIL_HOST = ""
    set_alert("silent", "top", "Silent.")
    assert not Delivery.objects.filter(webhook=None).exists()


def test_everyone_sees_alerts_as_text_with_only_the_links_they_may_follow(as_role):
    set_alert("disk", "", "The <b>disk</b> is full.", "/status/")
    set_alert("rate", "crack", "More cracks.", "/changes/?defect=crack")
    set_alert("rate", "crack", None)
    page = as_role("manager").get("/alerts/").text
    assert "The &lt;b&gt;disk" in page and 'href="/changes/?defect=crack"' in page and "/status/" not in page
    assert '<a href="/status/">The' in as_role("administrator").get("/alerts/").text


def test_the_banner_shows_open_alerts_to_signed_in_users_only(as_role, client):
    def banner(browser):
        return render_to_string("notices/banner.html", request=browser.get("/healthz").wsgi_request).strip()

    assert banner(as_role("manager")) == ""
    set_alert("disk", "", "The disk is full.")
    assert "The disk is full." in banner(as_role("manager"))
    assert banner(client) == ""
