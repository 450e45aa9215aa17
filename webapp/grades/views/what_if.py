"""Choosing a what-if, reading its result, and the two steps that can follow: saving and applying."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.db.models.functions import Abs, Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from detection.errors import InputError
from webapp.accounts.access import current_user, qa_only
from webapp.boards.filters import NO_GRADE
from webapp.grades import scope, uses
from webapp.grades.differences import differences
from webapp.grades.models import Draft, Outcome, PriceListVersion, RuleSetVersion, WhatIf
from webapp.grades.views.editor import save_draft
from webapp.grades.what_if import apply, preview
from webapp.grades.what_if.tally import Tally

_EXAMPLES, _PAGE_SIZE = 8, 25


class _TermsForm(forms.Form):
    draft = forms.ModelChoiceField(Draft.objects.all(), required=False, widget=forms.HiddenInput)
    rule_set = forms.ModelChoiceField(RuleSetVersion.objects.all(), required=False, empty_label="Each board’s own")
    price_list = forms.ModelChoiceField(PriceListVersion.objects.all(), required=False, empty_label="Each board’s own")
    in_force = forms.BooleanField(
        required=False, label="Instead of its own, give each board those that its lot, its line or the mill has now"
    )

    def what_if(self) -> WhatIf:
        terms = dict(self.cleaned_data)
        if draft := terms.get("draft"):
            terms |= {draft.model.field: draft.saved_as, "draft": None if draft.saved_as else draft}
        return WhatIf(**terms)


def choose(request: HttpRequest) -> HttpResponse:
    """A preview changes no board, so anyone may run one."""
    data = request.POST or request.GET
    terms, chosen = _TermsForm(data), scope.graded_boards(data)
    what_if = terms.what_if() if terms.is_valid() else WhatIf()
    if request.POST and terms.is_valid() and chosen.is_valid():
        if what_if.versions or what_if.in_force:
            preview.start(what_if, chosen, current_user(request))
            return redirect(what_if)
        terms.add_error(None, "Choose a rule set or a price list to try.")
    draft = terms.cleaned_data.get("draft")
    context = {
        "terms": terms,
        "draft": draft,
        "differences": differences(draft.based_on, draft.unsaved) if draft and draft.based_on else [],
        "has_prices": PriceListVersion.objects.exists(),
        "form": chosen.form,
        "page": Paginator(WhatIf.objects.defer("tally"), _PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "grades/what_if.html", context)


def count(request: HttpRequest) -> HttpResponse:
    chosen = scope.graded_boards(request.GET)
    context = {"boards": chosen.qs.count(), "scope": scope.in_words(chosen)} if chosen.is_valid() else {}
    return render(request, "grades/what_if_count.html", context)


def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    what_if = get_object_or_404(WhatIf, pk=pk)
    chosen = {name: value for name in _TermsForm.base_fields if (value := what_if.serializable_value(name))}
    context: dict[str, Any] = {"what_if": what_if, "again": f"{reverse('what-if', query=chosen)}&{what_if.query}"}
    if what_if.tally is not None:
        tally = Tally(what_if)
        context |= {"tally": tally, "examples": preview.with_reasons(what_if, _examples(what_if, tally))}
    if what_if.applied_by and not what_if.applied_at:
        context["applied_so_far"] = what_if.outcomes.exclude(applied_at=None).count()
    unused = [version for version in what_if.versions if version.pk and not uses.uses_of([version])]
    context["unused"] = [(version, uses.uses_of(uses.superseded(version))) for version in unused]
    return render(request, "grades/what_if_run.html", context)


def _changed(what_if: WhatIf) -> Any:
    """The greatest change in value first. The join leaves out boards that were deleted while it ran."""
    gain = Coalesce("new_cents", 0) - Coalesce("old_cents", 0)
    return Outcome.objects.filter(what_if=what_if).changed().select_related("board").order_by(-Abs(gain), "-board_id")


def _examples(what_if: WhatIf, tally: Tally) -> list[Outcome]:
    moves = tally.commonest_moves()[:_EXAMPLES]
    if not moves:
        return list(_changed(what_if)[:_EXAMPLES])
    alike = (_changed(what_if).filter(old_grade=move.old, new_grade=move.new) for move in moves)
    return [outcome for outcomes in alike for outcome in outcomes[: _EXAMPLES // len(moves)]]


def boards(request: HttpRequest, pk: int) -> HttpResponse:
    what_if = get_object_or_404(WhatIf, pk=pk)
    outcomes = _changed(what_if)
    grades = {end: request.GET[end].replace("\0", "") for end in ("old", "new") if end in request.GET}
    for end, grade in grades.items():
        outcomes = outcomes.filter(**{f"{end}_grade": "" if grade == NO_GRADE else grade})
    if "moved" in request.GET:
        outcomes = outcomes.exclude(old_grade=F("new_grade"))
    page = Paginator(outcomes, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "what_if": what_if,
        "tally": Tally(what_if),
        "page": page,
        "outcomes": preview.with_reasons(what_if, page),
    }
    return render(request, "grades/what_if_boards.html", context)


@qa_only
@require_POST
def save(request: HttpRequest, pk: int) -> HttpResponse:
    what_if = get_object_or_404(WhatIf, pk=pk)
    if what_if.draft and not save_draft(request, what_if.draft):
        return redirect(what_if.draft)
    return redirect(what_if)


@qa_only
@require_POST
def apply_to_history(request: HttpRequest, pk: int) -> HttpResponse:
    what_if = get_object_or_404(WhatIf, pk=pk)
    try:
        apply.start(pk, current_user(request))
    except InputError as error:
        messages.error(request, str(error))
    return redirect(what_if)
