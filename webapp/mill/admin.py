from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from webapp.audit.admin import AuditedAdmin
from webapp.mill.models import Mill


@admin.register(Mill)
class MillAdmin(AuditedAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:mill_mill_change", Mill.objects.get_or_create(pk=1)[0].pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Mill | None = None) -> bool:
        return False
