from django.contrib import admin

from webapp.boards.models import Line, Lot


@admin.register(Line)
class LineAdmin(admin.ModelAdmin):
    list_display = ("name", "rule_set", "quiet_seconds", "reuse_minutes")


@admin.register(Lot)
class LotAdmin(admin.ModelAdmin):
    list_display = ("name", "supplier", "species", "length_mm", "width_mm", "thickness_mm", "rule_set")
    search_fields = ("name", "supplier", "species")
