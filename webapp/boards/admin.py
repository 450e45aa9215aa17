from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from webapp.audit.admin import AuditedAdmin
from webapp.boards.models import Line, Lot
from webapp.grades.behind import offer_update
from webapp.intake.lots import save_lot


class _HoldsBoards(AuditedAdmin):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load and list each of the boards that stand in the way."""
        used = [f"The boards of {one}" for one in objs if one.board_set.exists()]
        return ([], {}, set(), used) if used else super().get_deleted_objects(objs, request)


@admin.register(Line)
class LineAdmin(_HoldsBoards):
    list_display = ("name", "rule_set", "quiet_seconds", "reuse_minutes")

    def save_model(self, request: HttpRequest, obj: Line, form: Any, change: bool) -> None:
        obj.save()
        if {"rule_set", "price_list"} & set(form.changed_data):
            offer_update(request, obj)


@admin.register(Lot)
class LotAdmin(_HoldsBoards):
    list_display = ("name", "supplier", "species", "length_mm", "width_mm", "thickness_mm", "rule_set")
    search_fields = ("name", "supplier", "species")

    def save_model(self, request: HttpRequest, obj: Lot, form: Any, change: bool) -> None:
        save_lot(obj)
        offer_update(request, obj)
