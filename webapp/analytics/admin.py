from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from webapp.analytics.models import ReadToken, Shift
from webapp.analytics.models.shift import WEEKDAYS
from webapp.analytics.totals import catch_up
from webapp.audit.admin import AuditedAdmin


class ShiftForm(forms.ModelForm):
    weekdays = forms.TypedMultipleChoiceField(
        label="Starts on",
        choices=list(enumerate(WEEKDAYS)),
        coerce=int,
        initial=list(range(len(WEEKDAYS))),
        widget=forms.CheckboxSelectMultiple,
        help_text="Past boards are sorted into the shifts as they now are.",
    )


@admin.register(Shift)
class ShiftAdmin(AuditedAdmin):
    form = ShiftForm
    list_display = ("name", "hours", "starts_on")

    def hours(self, shift: Shift) -> str:
        return f"{shift.starts:%H:%M}–{shift.ends:%H:%M}"

    def starts_on(self, shift: Shift) -> str:
        return ", ".join(WEEKDAYS[day][:3] for day in sorted(shift.weekdays))

    def save_model(self, request: HttpRequest, obj: Shift, form: Any, change: bool) -> None:
        obj.save()
        transaction.on_commit(catch_up)

    def delete_model(self, request: HttpRequest, obj: Shift) -> None:
        self.delete_queryset(request, Shift.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Shift]) -> None:
        queryset.delete()
        transaction.on_commit(catch_up)


@admin.register(ReadToken)
class ReadTokenAdmin(AuditedAdmin):
    list_display = ("name", "created_at")

    def save_model(self, request: HttpRequest, obj: ReadToken, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            text = format_html("The token of {} is <code>{}</code>. It is shown only once.", obj, obj.issue())
            self.message_user(request, text, messages.WARNING)
