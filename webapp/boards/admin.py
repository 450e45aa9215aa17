from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from webapp.audit.admin import AuditedAdmin
from webapp.boards.models import Line, Lot
from webapp.grades.behind import offer_update
from webapp.intake.lots import save_lot


@admin.register(Line)
class LineAdmin(AuditedAdmin):
    list_display = ("name", "rule_set", "quiet_seconds", "reuse_minutes")

    def save_model(self, request: HttpRequest, obj: Line, form: Any, change: bool) -> None:
        obj.save()
        if {"rule_set", "price_list"} & set(form.changed_data):
            offer_update(request, obj)


@admin.register(Lot)
class LotAdmin(AuditedAdmin):
    list_display = ("name", "supplier", "species", "length_mm", "width_mm", "thickness_mm", "rule_set")
    search_fields = ("name", "supplier", "species")

    def save_model(self, request: HttpRequest, obj: Lot, form: Any, change: bool) -> None:
        save_lot(obj)
        offer_update(request, obj)
