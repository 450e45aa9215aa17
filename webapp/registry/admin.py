from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from detection.classes import describe
from detection.errors import InputError
from detection.model_file import parse_model
from webapp.registry.models import ModelVersion
from webapp.registry.versions import activate, add_version

MAX_MODEL_BYTES = 512 * 2**20


class NewVersionForm(forms.ModelForm):
    model_file = forms.FileField(help_text="A .safetensors file written by `knotline train`.")

    class Meta:
        model = ModelVersion
        fields = ("name",)

    def clean_model_file(self) -> bytes:
        upload = self.cleaned_data["model_file"]
        if upload.size > MAX_MODEL_BYTES:
            raise forms.ValidationError(f"The file is larger than {MAX_MODEL_BYTES // 2**20} MB.")
        data: bytes = upload.read()
        try:
            parse_model(data, upload.name)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return data


@admin.register(ModelVersion)
class ModelVersionAdmin(admin.ModelAdmin):
    form = NewVersionForm
    list_display = ("__str__", "active", "architecture", "validation_map50", "created_at")
    actions = ("use",)
    _CARD = ("name", "active", "architecture", "classes", "validation_map50", "trained_on", "sha256", "created_at")

    def get_fields(self, request: HttpRequest, obj: ModelVersion | None = None) -> tuple[str, ...]:
        return self._CARD if obj else ("name", "model_file")

    def has_change_permission(self, request: HttpRequest, obj: ModelVersion | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: ModelVersion | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: ModelVersion, form: Any, change: bool) -> None:
        obj.pk = add_version(obj.name, form.cleaned_data["model_file"]).pk
        obj.refresh_from_db()

    @admin.action(description="Use the selected version for new boards")
    def use(self, request: HttpRequest, queryset: QuerySet[ModelVersion]) -> None:
        if len(queryset) != 1:
            self.message_user(request, "Select one version.", messages.ERROR)
            return
        activate(queryset[0])
        self.log_change(request, queryset[0], "Activated.")
        self.message_user(request, f"New boards are now inspected with {queryset[0]}.")

    def architecture(self, version: ModelVersion) -> str:
        return f"{version.card['architecture']}, {version.card['precision']}"

    @admin.display(description="mAP50 on its validation images")
    def validation_map50(self, version: ModelVersion) -> str:
        map50 = version.card["validation"].get("map50")
        return f"{map50:.3f}" if isinstance(map50, float) else "not measured"

    def classes(self, version: ModelVersion) -> str:
        rows = (
            (
                describe(name).label,
                threshold,
                "; unproven, so reported as not checked" * (name in version.card["unproven"]),
            )
            for name, threshold in version.card["thresholds"].items()
        )
        return format_html_join("", "<div>{}: from confidence {}{}</div>", rows)

    def trained_on(self, version: ModelVersion) -> str:
        training = version.card["training"]
        return (
            f"{training.get('images', '?')} images, {training.get('epochs', '?')} epochs. {training.get('credit', '')}"
        )
