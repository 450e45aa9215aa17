from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html

from webapp.accounts.access import current_user
from webapp.audit.admin import AuditedAdmin
from webapp.intake import cameras
from webapp.intake.models import Camera


@admin.register(Camera)
class CameraAdmin(AuditedAdmin):
    """For acting on several cameras at once. Adding and editing have pages of their own."""

    list_display = ("name", "line", "mm_per_px_x", "mm_per_px_y", "length_axis", "may_push")
    actions = ("revoke", "renew")

    @admin.display(boolean=True)
    def may_push(self, camera: Camera) -> bool:
        return bool(camera.token_sha256)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("camera-add")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(get_object_or_404(Camera, pk=object_id if object_id.isdecimal() else 0))

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: Any) -> HttpResponse:
        self.message_user(request, f"{obj_display} was deleted. Its boards and scans are kept.")
        return redirect(reverse("cameras"))

    @admin.action(description="Revoke the selected cameras’ tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[Camera]) -> None:
        for camera in queryset:
            cameras.revoke_token(camera, current_user(request))
        self.message_user(request, "Those cameras can no longer push scans.")

    @admin.action(description="Replace the selected cameras’ tokens", permissions=["change"])
    def renew(self, request: HttpRequest, queryset: QuerySet[Camera]) -> None:
        for camera in queryset:
            token = cameras.replace_token(camera, current_user(request))
            text = format_html("The token of {} is <code>{}</code>. It is shown only once.", camera, token)
            self.message_user(request, text, messages.WARNING)
