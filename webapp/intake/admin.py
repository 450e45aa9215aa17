from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from webapp.audit.admin import AuditedAdmin
from webapp.intake.models import Camera


@admin.register(Camera)
class CameraAdmin(AuditedAdmin):
    """Only deletes. Everything else has pages of its own."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("cameras")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("camera-add")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(get_object_or_404(Camera, pk=object_id if object_id.isdecimal() else 0))

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: Any) -> HttpResponse:
        self.message_user(request, f"{obj_display} was deleted. Its boards and scans are kept.")
        return redirect("cameras")
