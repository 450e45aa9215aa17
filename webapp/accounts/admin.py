from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from webapp.accounts.models import User
from webapp.audit.admin import AuditedAdmin
from webapp.audit.log import Area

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
