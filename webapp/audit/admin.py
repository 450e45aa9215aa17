from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import Model
from django.http import HttpRequest

from webapp.audit.log import Area, record
from webapp.audit.models import Entry


class AuditedAdmin(admin.ModelAdmin):
    """Copies Django's own history to the audit log, where deleting a user does not erase it."""

    audit_area = Area.SETTINGS

    def log_addition(self, request: HttpRequest, obj: Model, message: Any) -> LogEntry:
        record(request.user, self.audit_area, f"Added {self._named(obj)}.")
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Model, message: Any) -> LogEntry:
        entry = super().log_change(request, obj, message)
        record(request.user, self.audit_area, f"Edited {self._named(obj)}: {entry.get_change_message()}")
        return entry

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for obj in queryset:
            record(request.user, self.audit_area, f"Deleted {self._named(obj)}.")
        return super().log_deletions(request, queryset)

    def audit_name(self, obj: Any) -> str:
        return str(obj)

    def _named(self, obj: Model) -> str:
        return f"{self.opts.verbose_name} {self.audit_name(obj)}"


class ReadOnlyAdmin(admin.ModelAdmin):
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    list_display = ("at", "username", "area", "text")
    list_display_links = None
    list_filter = ("area",)
    search_fields = ("username", "text")
