import json
import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from tests.services import Receiver, free_ports
from webapp.boards.models import Line
from webapp.notices import transport
from webapp.notices.models import Delivery, Recipient, Webhook
from webapp.notices.outbox import announce, send_email
from webapp.notices.sending import send_next, tidy_deliveries


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def webhook(receiver):
    return Webhook.objects.create(name="sorter", url=f"{receiver.url}/třídič?line=1")


def test_the_signature_is_that_of_the_specifications_example():
    secret, body = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", b'{"test": 2432232314}'
    signed = transport.signature(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, body)
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_an_event_that_nobody_wants_costs_one_query_and_no_payload(django_assert_num_queries):
    one, other = Line.objects.create(name="1"), Line.objects.create(name="2")
    Webhook.objects.create(name="sorter", url="http://127.0.0.1/", line=one)
    with django_assert_num_queries(3):
        announce("board", pytest.fail, other.pk)
        announce("board", pytest.fail)
        announce("alert", pytest.fail)
    announce("board", dict, one.pk)
    assert Delivery.objects.count() == 1


def test_a_change_that_rolls_back_is_not_announced(webhook):
    with transaction.atomic():
        announce("board", dict)
        transaction.set_rollback(True)
    assert not send_next(webhook.pk)


def test_a_message_is_signed_and_sent_once(webhook, receiver):
    announce("board", lambda: {"id": "B17"})
    assert send_next(webhook.pk) and not send_next(webhook.pk)
    [call] = receiver.calls
    signed = call.headers["webhook-id"], int(call.headers["webhook-timestamp"]), call.body
    assert call.headers["webhook-signature"] == transport.signature(webhook.secret, *signed)
    assert call.path == "/t%C5%99%C3%ADdi%C4%8D?line=1"
    assert json.loads(call.body) | {"timestamp": ""} == {"type": "board", "timestamp": "", "data": {"id": "B17"}}


def test_a_redirect_is_a_failure_that_is_tried_again_later_with_the_same_id(webhook, receiver):
    receiver.answer = lambda wire: wire.write(f"HTTP/1.1 307 Moved\r\nLocation: {receiver.url}/\r\n\r\n".encode())
    announce("board", dict)
    pauses = []
    for _ in range(3):
        assert send_next(webhook.pk) and not send_next(webhook.pk)
        pauses.append(Delivery.objects.get().due_at - timezone.now())
        Delivery.objects.update(due_at=timezone.now())
    assert Delivery.objects.get().problem == "It answered with status 307." and pauses[2] > 2 * pauses[1]
    del receiver.answer
    send_next(webhook.pk)
    assert len(receiver.calls) == 4 and len({call.headers["webhook-id"] for call in receiver.calls}) == 1
    assert Delivery.objects.get().sent_at


@pytest.mark.parametrize(("start", "is_sent"), [(b"HTTP/1.1 200 OK\r\n\r\n", True), (b"HTTP/1.1 ", False)])
def test_an_answer_that_never_ends_is_not_waited_for(webhook, receiver, monkeypatch, start, is_sent):
    def trickle(wire):
        wire.write(start)
        while wire.write(b"x"):
            time.sleep(0.05)

    monkeypatch.setattr(transport, "TIME_LIMIT_SECONDS", 5 if is_sent else 0.3)
    receiver.answer = trickle
    announce("board", dict)
    send_next(webhook.pk)
    assert bool(Delivery.objects.get().sent_at) == is_sent


def test_a_new_board_goes_ahead_of_the_backlog(webhook, receiver):
    announce("board", lambda: {"id": "old"})
    Delivery.objects.update(due_at=F("due_at") - timedelta(minutes=5))
    announce("board", lambda: {"id": "new"})
    while send_next(webhook.pk):
        pass
    assert [json.loads(call.body)["data"]["id"] for call in receiver.calls] == ["new", "old"]


def test_a_message_is_given_up_after_a_day_and_forgotten_later(webhook):
    for hours in (23, 25, 73):
        Delivery.objects.create(webhook=webhook, created_at=timezone.now() - timedelta(hours=hours))
    tidy_deliveries()
    assert [bool(delivery.due_at) for delivery in Delivery.objects.order_by("pk")] == [True, False]


def test_each_address_gets_its_own_email(mailoutbox):
    send_email("Shift\r\nBcc: x@mill.example", "text", "<p>page</p>", ["a@mill.example", "b@mill.example"])
    while send_next(None):
        pass
    assert [message.recipients() for message in mailoutbox] == [["a@mill.example"], ["b@mill.example"]]
    assert mailoutbox[0].alternatives[0].content == "<p>page</p>"


def test_email_waits_for_a_mail_server_that_is_down(settings):
    settings.EMAIL_BACKEND, [settings.EMAIL_PORT] = "django.core.mail.backends.smtp.EmailBackend", free_ports(1)
    send_email("Shift", "text", "", ["a@mill.example"])
    send_next(None)
    assert Delivery.objects.get().due_at and "ConnectionRefused" in Delivery.objects.get().problem


@pytest.mark.parametrize("url", ["sorter/grades", "ftp://sorter/", "http://me:secret@sorter/", "http://sorter:port/"])
def test_the_admin_refuses_an_address_that_cannot_work(as_role, url):
    page = as_role("administrator").post("/admin/notices/webhook/add/", {"name": "sorter", "url": url})
    assert "url" in page.context["adminform"].form.errors


def test_an_administrator_adds_tests_and_deletes_a_webhook(as_role, receiver):
    administrator, listed = as_role("administrator"), "/admin/notices/webhook/"
    administrator.post(f"{listed}add/", {"name": "sorter", "url": receiver.url})
    webhook = Webhook.objects.get()
    assert webhook.secret in administrator.get(f"{listed}{webhook.pk}/change/").text
    administrator.post(listed, {"action": "send_a_test", "_selected_action": webhook.pk})
    send_next(webhook.pk)
    assert json.loads(receiver.calls[0].body)["type"] == "test"
    assert 'state">Sent' in administrator.get("/admin/notices/delivery/").text
    assert 'last_attempt">Sent' in administrator.get(listed).text
    administrator.post(f"{listed}{webhook.pk}/delete/", {"post": "yes"})
    assert not Delivery.objects.exists()


def test_the_admin_says_when_there_is_no_mail_server_to_test(as_role, settings):
    settings.EMAIL_HOST = ""
    chosen = {"action": "send_a_test", "_selected_action": Recipient.objects.create(email="a@mill.example").pk}
    assert "KNOTLINE_EMAIL_URL" in as_role("administrator").post("/admin/notices/recipient/", chosen, follow=True).text
