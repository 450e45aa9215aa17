"""Editing ends in a draft, which is previewed or saved."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from detection.errors import InputError
from webapp.accounts.access import qa_only
from webapp.grades import versions
from webapp.grades.differences import differences
from webapp.grades.models import AnyVersion, Draft, PriceListVersion, RuleSetVersion
from webapp.grades.prices.form import PriceForm
from webapp.grades.rule_form import RuleForm
from webapp.grades.uses import price_warnings
from webapp.mill.models import Mill


def successor(version: AnyVersion) -> Draft:
    """A draft of the next version, which starts from this one even if it is not the newest."""
    if version.is_preset:
        raise PermissionDenied
    draft = Draft(kind=version.kind, name=version.name, title=version.title, definition=version.definition)
    draft.based_on_pk = (draft.newest() or version).pk
    return draft


@qa_only
def edit(request: HttpRequest, model: type[AnyVersion], pk: int) -> HttpResponse:
    version: Any = get_object_or_404(model, pk=pk)
    return _editor(request, successor(version), f"Starts from version {version.version}.")


@qa_only
def copy(request: HttpRequest, model: type[AnyVersion], pk: int) -> HttpResponse:
    version: Any = get_object_or_404(model, pk=pk)
    start = Draft(kind=model.kind, title=f"{version.title[:190]} (copy)", definition=version.definition, based_on_pk=pk)
    return _editor(request, start, f"A copy of {version}.")


@qa_only
def new_price_list(request: HttpRequest) -> HttpResponse:
    return _editor(request, Draft(kind=PriceListVersion.kind, definition={}), "")


@qa_only
def resume(request: HttpRequest, model: type[AnyVersion], pk: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=pk, kind=model.kind)
    if draft.saved_as:
        return redirect(f"{model.kind}-edit", draft.saved_as.pk)
    return _editor(request, draft, "Not saved yet.")


def _editor(request: HttpRequest, start: Draft, origin: str) -> HttpResponse:
    form = (RuleForm if start.model is RuleSetVersion else PriceForm)(start, request.POST or None)
    if form.is_valid():
        form.draft.save()
        if form.reshaped or "reshape" in request.POST:
            return redirect(form.draft)
        if "save" not in request.POST:
            return redirect(f"{reverse('what-if')}?draft={form.draft.pk}")
        version = save_draft(request, form.draft)
        return redirect(f"{version.get_absolute_url()}?saved" if version else form.draft.get_absolute_url())
    context: dict[str, Any] = {"form": form, "start": start, "origin": origin, "currency": Mill.load().currency}
    if (newest := start.newest()) and start.based_on and newest != start.based_on:
        context |= {"rival": newest, "differences": differences(start.based_on, newest)}
    if start.definition and start.model is PriceListVersion and not form.is_bound:
        context["warnings"] = price_warnings(start.unsaved.grades)
    return render(request, f"grades/{start.kind}_editor.html", context)


def save_draft(request: HttpRequest, draft: Draft) -> AnyVersion | None:
    """None if it has to go back to the editor."""
    try:
        version = versions.save(draft, request.user)
    except InputError as error:
        messages.error(request, str(error))
        return None
    messages.success(request, f"Saved as {version}.")
    return version
