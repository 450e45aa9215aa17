from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from webapp.intake.models import Camera


@admin.register(Camera)
class CameraAdmin(admin.ModelAdmin):
    list_display = ("name", "line", "mm_per_px_x", "mm_per_px_y", "length_axis", "may_push")
    actions = ("revoke", "renew")

    @admin.display(boolean=True)
    def may_push(self, camera: Camera) -> bool:
        return bool(camera.token_sha256)

    def save_model(self, request: HttpRequest, obj: Camera, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            self._issue_token(request, obj)

    @admin.action(description="Revoke the selected cameras’ tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[Camera]) -> None:
        queryset.update(token_sha256="")
        self.message_user(request, "Those cameras can no longer push scans.")

    @admin.action(description="Replace the selected cameras’ tokens", permissions=["change"])
    def renew(self, request: HttpRequest, queryset: QuerySet[Camera]) -> None:
        for camera in queryset:
            self._issue_token(request, camera)

    def _issue_token(self, request: HttpRequest, camera: Camera) -> None:
        text = format_html("The token of {} is <code>{}</code>. It is shown only once.", camera, camera.issue_token())
        self.message_user(request, text, messages.WARNING)
