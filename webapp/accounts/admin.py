from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from webapp.accounts.models import User
from webapp.audit.admin import AuditedAdmin, ReadOnlyAdmin
from webapp.audit.log import Area, record

admin.site.unregister(Group)  # roles take the place of groups


@admin.register(User)
class UserAdmin(AuditedAdmin, DjangoUserAdmin):
    audit_area = Area.USERS
    list_display = ("username", "first_name", "last_name", "role", "is_active", "last_login")
    list_filter = ("role", "is_active")
    fieldsets = ((None, {"fields": ("username", "password", "role", "is_active", "first_name", "last_name", "email")}),)
    add_fieldsets = ((None, {"fields": ("username", "role", "password1", "password2")}),)

    def audit_name(self, obj: User) -> str:
        return f"{obj} ({obj.role if obj.is_active else 'inactive'})"

    # Nobody can demote or remove themselves, so a site always keeps an administrator.

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> tuple[str, ...]:
        return ("role", "is_active") if obj == request.user else ()

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)


@admin.register(AccessAttempt)
class FailedLoginAdmin(ReadOnlyAdmin):
    heading = "Failed log-ins"
    list_display = ("username", "ip_address", "attempt_time", "failures_since_start", "locked_out")
    list_display_links = None
    actions = ("unlock",)

    def locked_out(self, attempt: AccessAttempt) -> str:
        is_recent = timezone.now() - attempt.attempt_time < settings.AXES_COOLOFF_TIME
        return "Yes" if is_recent and attempt.failures_since_start >= settings.AXES_FAILURE_LIMIT else "No"

    @admin.action(description="Let them log in again")
    def unlock(self, request: HttpRequest, attempts: QuerySet[AccessAttempt]) -> None:
        for attempt in attempts:
            record(request.user, Area.USERS, f"Let {attempt.username} log in again from {attempt.ip_address}.")
        attempts.delete()


@admin.register(AccessLog)
class LoginAdmin(ReadOnlyAdmin):
    heading = "Log-ins"
    list_display = ("username", "ip_address", "attempt_time", "logout_time")
    list_display_links = None
    search_fields = ("username",)
