from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from webapp.audit.admin import AuditedAdmin, ReadOnlyAdmin
from webapp.notices.models import Delivery, Recipient, Webhook
from webapp.notices.outbox import post, send_email

_TEST = "This is a test from Knotline."
_NO_MAIL_SERVER = "No email is sent until KNOTLINE_EMAIL_URL names a mail server."


def _show_deliveries(request: HttpRequest) -> HttpResponse:
    messages.success(request, "The test is on its way. Reload this page to see how it went.")
    return redirect("admin:notices_delivery_changelist")


@admin.register(Webhook)
class WebhookAdmin(AuditedAdmin):
    list_display = ("name", "url", "boards", "alerts", "line", "last_attempt")
    actions = ("send_a_test",)

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> tuple[str, ...]:
        return ("secret",) if obj else ()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Its deliveries go too, but are far too many to list."""
        return [str(webhook) for webhook in objs], {"webhooks": len(objs)}, set(), []

    def last_attempt(self, webhook: Webhook) -> str:
        last = webhook.delivery_set.exclude(sent_at=None, problem="").first()
        return (last.problem or "Sent") if last else "None yet"

    @admin.action(description="Send a test")
    def send_a_test(self, request: HttpRequest, webhooks: QuerySet[Webhook]) -> HttpResponse:
        post("test", {"text": _TEST}, webhooks)
        return _show_deliveries(request)


@admin.register(Recipient)
class RecipientAdmin(AuditedAdmin):
    list_display = ("email", "alerts", "shift_reports")
    actions = ("send_a_test",)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "GET" and not settings.EMAIL_HOST:
            messages.warning(request, _NO_MAIL_SERVER)
        return super().changelist_view(request, extra_context)

    @admin.action(description="Send a test")
    def send_a_test(self, request: HttpRequest, recipients: QuerySet[Recipient]) -> HttpResponse | None:
        send_email("Knotline: a test", _TEST, "", [recipient.email for recipient in recipients])
        return _show_deliveries(request) if settings.EMAIL_HOST else None


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "to", "subject", "state", "attempts", "problem")
    list_filter = ("webhook", ("sent_at", admin.EmptyFieldListFilter))
    list_select_related = ("webhook",)
    fields = ("created_at", "to", "subject", "body", "state", "attempts", "problem")

    def to(self, delivery: Delivery) -> str:
        return str(delivery.webhook or delivery.email)

    def state(self, delivery: Delivery) -> str:
        if delivery.due_at:
            return f"Due at {timezone.localtime(delivery.due_at):%H:%M:%S}"
        return "Sent" if delivery.sent_at else "Given up"
